//! All that `crowfly-agents` exports.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::Result;
use crowfly_agents::{
    AuditReport, CLIENTS, Client, Comparison, Finding, Gateway, GatewayImport, GatewaySettings,
    GatewayStatus, HookEvent, Machine, OFF_SWITCH, Occasion, Scope, Setup, Severity, Stats, Trial,
    TrialSettings, audit_clients, audit_command, audit_url, check_clients, stop_servers,
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::implements;

const PATIENCE: Duration = Duration::from_secs(30);

/// Runs `test` in a new process of this test alone, whose home and working folder are an empty one.
/// The library finds the user's settings through the environment, which threads share.
fn in_empty_home(test: impl AsyncFnOnce(&Path, Machine)) {
    const HOME: &str = "CROWFLY_TEST_HOME";
    if let Some(home) = env::var_os(HOME).map(PathBuf::from) {
        let machine: Result<Machine> = Machine::new(Some(home.join("project").as_path()), None::<PathBuf>);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        return runtime.block_on(test(&home, machine.unwrap()));
    }
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("project")).unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap()]).current_dir(&home).env_clear();
    command.envs([HOME, "HOME", "USERPROFILE", "PATH"].map(|name| (name, home.path())));
    let output = command.envs(env::var_os("SYSTEMROOT").map(|it| ("SYSTEMROOT", it))).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
}

fn cursor() -> &'static Client {
    CLIENTS.iter().find(|client| client.id == "cursor").unwrap()
}

#[test]
fn types_keep_their_traits() {
    implements!(Scope: Copy + Debug + Ord + Display + Serialize + FromStr<Err = &'static str>);
    implements!(Severity: Copy + Debug + Eq + Serialize);
    implements!(Finding: Debug + Serialize + Send + Sync);
    implements!(Client: PartialEq + Sync);
    implements!(Machine: Send + Sync);
    implements!(Stats: Serialize + Send + Sync);
    implements!(AuditReport: Serialize + Send + Sync);
    implements!(Gateway: Clone + rmcp::ServerHandler);
    implements!(GatewaySettings: Clone + Send + Sync);
    implements!(GatewayStatus: Serialize + Send + Sync);

    let clients: &'static [Client; 6] = &CLIENTS;
    let names: Vec<(&str, &[&str])> = clients.iter().map(|it| (it.id, it.aliases)).collect();
    assert!(names.iter().any(|(id, aliases)| *id == "claude" || aliases.contains(&"claude")));
    for scope in [Scope::Local, Scope::Project, Scope::User] {
        let label = match scope {
            Scope::Local => "local",
            Scope::Project => "project",
            Scope::User => "user",
        };
        assert_eq!((scope.to_string(), label.parse()), (label.to_owned(), Ok(scope)));
    }
}

#[test]
fn findings_have_a_severity() {
    for finding in
        [Finding::ok("so"), Finding::warning("so", "mend"), Finding::problem("so".to_owned(), "mend")]
    {
        let severity = finding.severity;
        let (label, remedy) = match severity {
            Severity::Ok => ("ok", None),
            Severity::Warning => ("warning", Some("mend".to_owned())),
            Severity::Problem => ("problem", Some("mend".to_owned())),
        };
        let expected = json!({"severity": label, "message": "so", "remedy": remedy});
        assert_eq!(json!(finding), expected);
        assert_eq!(json!(Finding { severity, message: "so".to_owned(), remedy }), expected);
    }
}

#[test]
fn a_hook_speaks_once() {
    let event = |input: Value| HookEvent::parse(&input.to_string()).unwrap();
    let names = |event: &HookEvent| -> Vec<String> {
        match event.occasion().unwrap() {
            Occasion::Subagent => Vec::new(),
            Occasion::Searched(names) => names,
        }
    };
    assert!(names(&event(json!({"hook_event_name": "SubagentStart"}))).is_empty());
    let grep = event(json!({
        "hook_event_name": "PostToolUse", "cwd": "shop", "tool_name": "Grep", "tool_input": {"pattern": "netAmount"}
    }));
    assert_eq!((names(&grep), grep.folder()), (vec!["netAmount".to_owned()], PathBuf::from("shop")));
    let reply: String = grep.reply("A field.");
    assert!(reply.contains(r#""additionalContext":"A field.""#));

    let cache = tempfile::tempdir().unwrap();
    assert!(!grep.was_told(cache.path(), "netAmount") && grep.claim(cache.path(), "netAmount"));
    assert!(grep.was_told(cache.path(), "netAmount") && !grep.claim(cache.path(), "netAmount"));
}

#[test]
fn a_client_is_set_up_and_checked() {
    in_empty_home(async |home, machine| {
        let setup = Setup {
            clients: vec![cursor()],
            scope: Scope::User,
            hooks: false,
            remove: false,
            dry_run: false,
        };
        let lines: Result<Vec<String>> = setup.run(&machine);
        assert_eq!(lines.unwrap()[0], "Cursor, user scope");
        assert!(fs::read_to_string(home.join(".cursor/mcp.json")).unwrap().contains("code-graph"));

        Setup { remove: true, ..setup }.run(&machine).unwrap();
        let findings: Vec<Finding> = check_clients(&machine).await;
        assert!(findings.iter().any(|it| it.severity != Severity::Ok && it.remedy.is_some()), "{findings:?}");
    });
}

#[test]
fn transcripts_are_counted_and_compared() {
    in_empty_home(async |_, machine| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/transcripts");
        let stats = |client| -> Result<Stats> { Stats::of_paths(&[folder.join(client)]) };
        let (before, after) = (stats("claude").unwrap(), stats("codex").unwrap());
        assert!(Stats::of_project(&machine).is_empty() && !before.is_empty());
        let counted = json!(before);
        let mut forms: Vec<(Vec<String>, String)> = vec![(before.lines(), before.html())];

        let comparison = Comparison { before, after };
        let compared: Value = comparison.json();
        assert_eq!(compared["before"], counted);
        forms.push((comparison.lines(), comparison.html()));
        assert!(forms.iter().all(|(lines, html)| !lines.is_empty() && html.contains("<html")));
    });
}

#[test]
fn servers_are_audited_and_put_behind_a_gateway() {
    in_empty_home(async |home, machine| {
        let absent = "no-such-server";
        fs::create_dir(home.join(".cursor")).unwrap();
        let servers = json!({"mcpServers": {"gone": {"command": absent}}});
        fs::write(home.join(".cursor/mcp.json"), servers.to_string()).unwrap();

        let report: AuditReport = audit_clients(&machine, PATIENCE, false).await;
        assert!(!report.reached_all() && !report.is_clean());
        let lines: Vec<String> = report.lines();
        assert!(lines.concat().contains("gone"));
        let report: Result<AuditReport> = audit_command(&[absent.to_owned()], PATIENCE).await;
        assert!(!report.is_ok_and(|it| it.reached_all()));
        let report: Result<AuditReport> = audit_url("no address", &["no header".to_owned()], PATIENCE).await;
        assert!(report.is_err());

        let file: PathBuf = GatewaySettings::usual_file().unwrap();
        assert!(file.starts_with(home));
        let settings = GatewaySettings {
            file,
            cache: None::<PathBuf>,
            max_result_tokens: 1000_u64,
            patience: PATIENCE,
            retry_delay: PATIENCE,
        };
        let import = GatewayImport { clients: vec![cursor()], trusts_project: false, dry_run: false };
        let lines: Result<Vec<String>> = import.run(&machine, &settings).await;
        assert!(lines.unwrap().concat().contains("gone"));
        let status: Result<GatewayStatus> = GatewayStatus::of(&settings).await;
        let lines: Vec<String> = status.unwrap().lines();
        assert!(lines.iter().any(|line| line.contains("gone") && line.contains("failed")), "{lines:?}");

        let gateway: Result<Gateway> = Gateway::start(&settings);
        gateway.unwrap().disconnect();
        let () = stop_servers().await;
    });
}

#[test]
fn a_trial_needs_its_tasks() {
    // Running one takes an agent, so the tests of the binary do that.
    let _ = async |trial: &mut Trial| -> Result<(usize, bool, Value)> {
        let () = trial.run(|_: String| {}).await?;
        let holds = trial.check(|_: String| {}).await?;
        let _: [Vec<String>; 2] = [trial.announcement()?, trial.lines()];
        Ok((trial.remaining(), holds, trial.json()))
    };
    let switch: &str = OFF_SWITCH;
    assert_eq!(switch, "CROWFLY_DISABLED");
    in_empty_home(async |home, machine| {
        let settings = TrialSettings {
            runs: Some(1_u32),
            model: None::<String>,
            results: None::<PathBuf>,
            time_limit: PATIENCE,
        };
        let trial: Result<Trial> = Trial::plan(&machine, &home.join("absent.toml"), settings);
        assert!(format!("{:#}", trial.err().unwrap()).contains("absent.toml"));
    });
}
