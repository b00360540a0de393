//! What a reader must decide comes with its source, likeliest first.

use crate::project::Project;

const MODELS: &str = "-- models.py --\nclass Ping:\n    kind = 1\nclass PingRule:\n    kind = 2\n";

#[test]
fn many_possible_uses_are_grouped_by_receiver_with_a_sample() {
    let project = Project::new(MODELS);
    let uses =
        |receiver: &str| String::from_iter((0..90).map(|it| format!("    check({receiver}.kind, {it})\n")));
    project.write("a.py", format!("def f(ping_rule):\n{}", uses("ping_rule")));
    project.write("b.py", format!("def f(ping_copy):\n{}", uses("ping_copy")));
    let within = |tokens| project.text(&["symbol", "Ping.kind", "--max-tokens", tokens]);
    let sample = "90 on ping_copy, as at b.py:2: check(ping_copy.kind, 0)\n";
    assert!(within("1000").contains(&format!("by receiver:\n{sample}b.py:3,4,")), "{}", within("1000"));
    assert!(within("300").contains(&format!("{sample}90 on ping_rule, as at a.py:2: ")), "{}", within("300"));

    let paged = project.text(&["symbol", "Ping.kind", "--role", "possible", "--max-tokens", "300"]);
    assert!(
        paged.contains("b.py\n  2 read: check(ping_copy.kind, 0)\n") && paged.contains("offset="),
        "{paged}"
    );
}

#[test]
fn mentions_near_the_owner_come_first_and_data_last() {
    let project = Project::new(MODELS);
    let many = "kind\n".repeat(40);
    project.write("a/locales/ping.json", &many);
    project.write("a/fixtures/ping.yml", "rename('ping', 'kind')");
    project.write("b/PingRuleMapper.xml", &many);
    project.write("c/mapping.yml", "kind: 1");
    project.write("d/PingMapper.xml", &many);
    project.write("e/report.sql", "SELECT id,\n  kind\nFROM api_pings");
    let files = |text: &str| {
        Vec::from_iter(text.lines().filter(|it| it.get(1..2) == Some("/")).map(|it| it[..1].to_owned()))
    };

    let text = project.text(&["symbol", "Ping.kind"]);
    assert_eq!(files(&text), ["e", "d", "c"], "{text}");
    assert!(text.contains("81 more (40 near other types' names, 41 in data files)"), "{text}");
    let all = project.text(&["symbol", "Ping.kind", "--role", "mention"]);
    assert_eq!(files(&all), ["e", "d", "c", "b", "a", "a"], "{all}");
}
