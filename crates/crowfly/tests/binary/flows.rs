//! A flow goes from an entry point down to the SQL, the request or the event.

use crate::project::{Project, items};

const APIARY: &str = r#"
-- schema.sql --
CREATE TABLE hive (id int, queen text);
CREATE TABLE harvest (id int, grams int);
-- web/page.ts --
export function onHarvest(hive: number) { return fetch(`/hives/${hive}/harvest`, { method: "POST" }); }
-- src/farm/Hive.java --
package farm;

@lombok.Data
@jakarta.persistence.Entity
@jakarta.persistence.Table(name = "hive")
public class Hive { private int id; private String queen; }
-- src/farm/Hives.java --
package farm;

import org.springframework.data.jpa.repository.JpaRepository;

public interface Hives extends JpaRepository<Hive, Integer> { Hive findByQueen(String queen); }
-- src/farm/HarvestDao.java --
package farm;

public interface HarvestDao { void record(int grams); }
-- src/farm/HarvestDao.xml --
<mapper namespace="farm.HarvestDao">
  <insert id="record">
    insert into harvest (grams) values (#{grams})
  </insert>
</mapper>
-- src/farm/Farm.java --
package farm;

import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.event.EventListener;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.client.RestTemplate;

record Harvested(int grams) {}

class AuditLog { static void write(String text) {} }

@RestController
class Farm {
    Hives hives;
    HarvestDao dao;
    ApplicationEventPublisher events;
    RestTemplate rest;

    @PostMapping("/hives/{id}/harvest")
    void harvest(int id) {
        Hive hive = hives.findByQueen("Bea");
        AuditLog.write(hive.getQueen());
        int grams = round(12);
        dao.record(grams);
        hives.save(hive);
        events.publishEvent(new Harvested(grams));
    }

    int round(int grams) { return grams; }

    @EventListener
    void announce(Harvested event) {
        rest.postForObject("https://market.example.org/offers", event, String.class);
    }

    void unreached() {}
}
"#;

#[test]
fn from_a_click_to_the_sql_and_the_outgoing_request() {
    insta::assert_snapshot!(Project::new(APIARY).text(&["callers", "onHarvest", "--flow"]));
}

#[test]
fn a_url_starts_one_and_a_small_budget_keeps_its_start() {
    let project = Project::new(APIARY);
    let found = project.json(&["callers", "POST /hives/7/harvest", "--flow"]);
    let flow = &found["flows"][0];
    let hops = Vec::from_iter(items(&flow["hops"]).iter().map(|it| it["name"].as_str().unwrap()));
    assert_eq!(hops, ["harvest", "record", "announce"]);
    assert_eq!(flow["reached_from"][0]["via"], "POST /hives/{id}/harvest");
    let text = project.text(&["callers", "onHarvest", "--flow", "--max-tokens", "300"]);
    assert!(text.contains("[1] onHarvest") && text.contains("Not opened"), "{text}");
}

#[test]
fn the_layers_that_share_a_name_are_one_flow_and_a_declaration_leads_to_its_body() {
    let project = Project::new(
        r#"
-- Till.java --
interface Payments { void pay(); }
class Cards implements Payments {
    public void pay() {
        if (isOpen()) {
            swipe();
        }
    }
    boolean isOpen() { return true; }
    void swipe() {}
}
class Till {
    Payments payments;
    void pay() { payments.pay(); }
    void close() {}
}
class Door { void close() {} }
"#,
    );
    let text = project.text(&["callers", "pay", "--flow"]);
    assert!(text.starts_with("Flow from method Till.pay") && text.contains("[2] Cards.pay"), "{text}");
    assert!(text.contains("  4 if (isOpen()) {\n  5  swipe();"), "{text}");
    assert!(project.text(&["callers", "Payments.pay", "--flow"]).contains("[2] Cards.pay"));
    assert!(project.text(&["callers", "close", "--flow"]).starts_with("2 symbols match close"));
}

#[test]
fn explore_gives_the_flow_that_its_best_matches_lie_on() {
    let text = Project::new(APIARY).text(&["explore", "how is a harvest recorded and announced"]);
    assert!(text.starts_with("Flow from") && text.contains("-> writes harvest"), "{text}");
}

#[test]
fn a_mappers_and_a_repositorys_methods_lead_to_their_tables() {
    let project = Project::new(APIARY);
    for (table, through) in [("schema.sql:2", "HarvestDao.record"), ("schema.sql:1", "hives.save(hive)")] {
        let text = project.text(&["callers", "onHarvest", "--to", table]);
        assert!(text.starts_with("1 shortest path") && text.contains(through), "{text}");
    }
    let text = project.text(&["callers", "schema.sql:1", "--depth", "2"]);
    assert!(text.contains("Hives.findByQueen") && text.contains("Farm.harvest"), "{text}");
}

#[test]
fn a_generated_getter_is_no_stored_function() {
    let text = Project::new(APIARY).text(&["callers", "Farm.harvest", "--to", "unreached"]);
    assert!(text.starts_with("No path") && !text.contains("stored function"), "{text}");
}
