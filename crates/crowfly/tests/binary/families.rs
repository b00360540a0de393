//! What changes together is answered together, and once.

use serde_json::Value;

use crate::project::{Project, items, path_and_line};

const GATES: &str = "-- Gate.java --
interface Gate { void admit(int seat); }
class Ramp implements Gate {
    public void admit(int seat) {}
    void pilot() { admit(0); }
}
class Side implements Gate {
    public void admit(int seat) {}
    void crew() { admit(1); }
}
class Club { void admit(int seat) {} }
class Ferry { void board(Gate gate, Club club) { gate.admit(2); club.admit(3); } }
";

const TICKETS: &str = "-- Ticket.java --
class Ticket implements Priced {
    private long fare;
    public long getFare() { return fare; }
    void setFare(long fare) { this.fare = fare; }
}
interface Priced { long getFare(); }
class Taxi { long getFare() { return 1; } }
-- Booth.java --
class Booth {
    void halve(Ticket ticket, Taxi taxi, Priced priced) {
        ticket.setFare(0);
        ticket.getFare();
        priced.getFare();
        taxi.getFare();
    }
}
";

/// The references that are not exact, as `path:line role via tie`.
fn indirect(symbol: &Value) -> Vec<String> {
    let describe = |it: &Value| {
        let words = ["role", "via", "tie"].iter().filter_map(|&key| it[key].as_str());
        words.fold(path_and_line(it), |text, word| format!("{text} {word}"))
    };
    items(&symbol["references"]).iter().filter(|it| it["resolution"] == "possible").map(describe).collect()
}

fn lines(list: &Value) -> Vec<String> {
    items(list).iter().map(path_and_line).collect()
}

#[test]
fn a_field_brings_the_uses_of_its_accessors() {
    let project = Project::new(TICKETS);
    let field = &project.symbols("Ticket.fare")[0];
    let expected = [
        "Booth.java:3 write Ticket.setFare accessor",
        "Booth.java:4 read Ticket.getFare accessor",
        "Booth.java:5 call Priced.getFare",
    ];
    assert_eq!(indirect(field), expected);
    assert_eq!((&field["totals"]["exact"], &field["totals"]["possible"]), (&2.into(), &3.into()));
    assert_eq!(lines(&field["accessors"]), ["Ticket.java:3", "Ticket.java:4"]);
    let writes = project.text(&["symbol", "Ticket.fare", "--role", "write"]);
    assert!(writes.contains("ticket.setFare(0);") && !writes.contains("getFare();"), "{writes}");
}

#[test]
fn a_method_brings_its_overrides_and_their_calls() {
    let project = Project::new(GATES);
    let base = &project.symbols("Gate.admit")[0];
    assert_eq!(
        indirect(base),
        ["Gate.java:4 call Ramp.admit override", "Gate.java:8 call Side.admit override"]
    );
    let ramp = &project.symbols("Ramp.admit")[0];
    assert_eq!(indirect(ramp), ["Gate.java:8 call Side.admit override", "Gate.java:11 call Gate.admit"]);
    assert_eq!(lines(&ramp["other_overrides"]), ["Gate.java:7"]);
    for symbol in [base, ramp] {
        assert_eq!(lines(&symbol["others"]), ["Gate.java:10", "Gate.java:11"]);
        assert_eq!(symbol["totals"]["definitions"], 3);
    }
}

#[test]
fn a_type_brings_the_fields_that_embed_it() {
    let project = Project::new(
        "-- go.mod --\nmodule a.test/a\n-- a.go --\npackage a\ntype Clapper struct{}\ntype Bell struct{ Clapper }\n\
         type Drum struct{ Clapper int }\nfunc f(b Bell, d Drum) {\n_ = b.Clapper\n_ = d.Clapper\n}",
    );
    let found = indirect(&project.symbols("a.go:2")[0]);
    assert!(
        matches!(&found[..], [only] if only.starts_with("a.go:6 read") && only.ends_with("embedding")),
        "{found:?}"
    );
}

#[test]
fn a_field_is_mentioned_under_its_other_spellings() {
    let project = Project::new(
        "-- go.mod --\nmodule a.test/a\n-- a.go --\npackage a\ntype Crate struct {\nNetGrams int `json:\"weight\"`\n}\n\
         var weight = 1\n-- web.ts --\nconst kilos = (it: any) => it.weight;\n\
         -- read.sql --\nSELECT net_grams FROM crates;\n-- other.sql --\nSELECT net_grams FROM sacks;",
    );
    assert_eq!(lines(&project.symbols("NetGrams")[0]["mentions"]), ["read.sql:1", "web.ts:1"]);
}

#[test]
fn several_selectors_repeat_no_place() {
    let text = Project::new(GATES).text(&["symbol", "Gate.admit, Ramp.admit, Side.admit, Gate.admit"]);
    for once in ["admit(0)", "admit(1)", "admit(2)", "method Side.admit", "method Gate.admit"] {
        assert_eq!(text.matches(once).count(), 1, "{once} in {text}");
    }
    for selectors in ["Ticket.fare, Ticket.getFare", "Ticket.getFare, Ticket.fare"] {
        let text = Project::new(TICKETS).text(&["symbol", selectors]);
        for once in ["ticket.getFare()", "ticket.setFare(0)", "priced.getFare()"] {
            assert_eq!(text.matches(once).count(), 1, "{once} in {text}");
        }
        assert!(text.contains("counted above") && !text.contains("No references"), "{text}");
    }
}
