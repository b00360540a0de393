//! A field in the layers of an application: its templates, its schema and its names on the wire.

use serde_json::json;

use crate::project::Project;

const APPLICATION: &str = r#"-- ferry/__init__.py --
-- ferry/models.py --
from django.db import models

class Crossing(models.Model):
    fare = models.IntegerField()
-- ferry/views.py --
from django.shortcuts import render
from rest_framework import serializers

from ferry.models import Crossing

class CrossingSerializer(serializers.ModelSerializer):
    class Meta:
        model = Crossing
        fields = "__all__"

def board(request):
    return render(request, "board.html", {"trip": Crossing.objects.get(fare__gt=1)})
-- ferry/tests.py --
from ferry.views import board

def test_board():
    board(None)
-- ferry/templates/board.html --
<p>{{ trip.fare }}</p>
-- ferry/migrations/0001_initial.py --
def fill(apps, editor):
    apps.get_model("ferry", "Crossing").objects.update(fare=1)
-- schema.sql --
CREATE TABLE ferry_crossing (
  id INTEGER,
  fare INTEGER
);
-- report.sql --
SELECT SUM(fare) FROM ferry_crossing;
-- web/api.ts --
export interface Crossing { fare: number }
"#;

#[test]
fn a_fields_answer_has_a_section_for_each_layer_and_its_other_names() {
    let project = Project::new(APPLICATION);
    insta::assert_snapshot!("layers-field", project.text(&["symbol", "ferry/models.py:Crossing.fare"]));
    let answer = &project.json(&["symbol", "ferry/models.py:Crossing.fare"])["symbols"][0];
    let layers =
        Vec::from_iter(answer["references"].as_array().unwrap().iter().map(|it| it["layer"].clone()));
    assert_eq!(json!(layers), json!(["template", null, "schema", "schema"]));
    assert_eq!(answer["other_names"][1]["origin"], "CrossingSerializer");
}

#[test]
fn a_changed_template_affects_its_view_and_that_views_tests() {
    let project = Project::committed(APPLICATION);
    project.replace("ferry/templates/board.html", "<p>", "<p>Fare: ");
    let text = project.text(&["impact"]);
    assert!(text.contains("ferry/views.py") && text.contains("ferry/tests.py"), "{text}");
}

#[test]
fn a_renamed_field_leaves_its_template_dangling() {
    let project = Project::committed(APPLICATION);
    project.replace("ferry/models.py", "fare", "price");
    let dangling = project.json(&["impact"])["dangling"].clone();
    let paths = Vec::from_iter(dangling.as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()));
    assert_eq!(paths, ["ferry/templates/board.html", "ferry/views.py"]);
}

#[test]
fn a_dropped_column_leaves_its_field_and_its_queries_dangling() {
    let project = Project::committed(APPLICATION);
    project.replace("schema.sql", ",\n  fare INTEGER", "");
    let dangling = project.json(&["impact"])["dangling"].clone();
    let paths = Vec::from_iter(dangling.as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()));
    assert_eq!(paths, ["ferry/models.py", "report.sql"]);
}

#[test]
fn a_column_of_another_type_affects_its_field() {
    let project = Project::committed(APPLICATION);
    project.replace("schema.sql", "fare INTEGER", "fare TEXT");
    let text = project.text(&["impact"]);
    assert!(text.contains("ferry/models.py") && text.contains("report.sql"), "{text}");
}

const MAPPED: &str = r#"-- src/ferry/Tickets.java --
package ferry;
public interface Tickets { int sold(); }
-- src/ferry/Report.java --
package ferry;
class Report { int total(Tickets tickets) { return tickets.sold(); } }
-- src/Tickets.xml --
<mapper namespace="ferry.Tickets">
  <select id="sold" resultType="int">SELECT COUNT(*) FROM tickets</select>
</mapper>
"#;

#[test]
fn a_changed_statement_changes_its_method() {
    let project = Project::committed(MAPPED);
    project.replace("src/Tickets.xml", "FROM tickets", "FROM tickets WHERE paid");
    let answer = project.json(&["impact"]);
    assert_eq!(answer["changed"][0]["qualified_name"], "ferry.Tickets.sold");
    assert_eq!(answer["changed"][1]["path"], "src/Tickets.xml");
    assert_eq!(answer["affected"][0]["path"], "src/ferry/Report.java");
    assert_eq!(answer["dangling"], json!([]));
}

#[test]
fn a_method_that_has_lost_its_statement_dangles() {
    let project = Project::committed(MAPPED);
    project.replace("src/Tickets.xml", "\"sold\"", "\"paid\"");
    assert_eq!(project.json(&["impact"])["dangling"][0]["path"], "src/ferry/Tickets.java");
}

#[test]
fn a_shorthand_key_of_a_renamed_schema_field_dangles() {
    let project = Project::committed(
        "-- schema.prisma --\nmodel Tree {\n  id Int @id\n  height Int\n}
-- plant.ts --\nimport { PrismaClient } from '@prisma/client';
export const plant = (height: number) => new PrismaClient().tree.create({ data: { height } });",
    );
    project.replace("schema.prisma", "height", "metres");
    assert_eq!(project.json(&["impact"])["dangling"][0]["path"], "plant.ts");
}

#[test]
fn a_key_beside_a_renamed_path_does_not_dangle() {
    let project = Project::committed(
        "-- models.py --\nfrom django.db import models
class Crossing(models.Model):\n    fare = models.IntegerField()
class Vessel(models.Model):\n    fare = models.IntegerField()
def run(query: dict):
    Crossing.objects.order_by('fare')
    Crossing.objects.only('fare')
    return query['fare']",
    );
    project.replace("models.py", "Crossing(models.Model):\n    fare", "Crossing(models.Model):\n    price");
    project.replace("models.py", "order_by('fare')", "order_by('price')");
    let dangling = project.json(&["impact"])["dangling"].clone();
    assert_eq!(Vec::from_iter(dangling.as_array().unwrap().iter().map(|it| it["line"].clone())), [8]);
}

#[test]
fn tables_and_columns_are_never_unused() {
    let project =
        Project::new("-- schema.sql --\nCREATE TABLE audits (note TEXT);\n-- idle.py --\ndef idle(): ...");
    let text = project.text(&["unused"]);
    assert!(text.contains("idle") && !text.contains("audits"), "{text}");
}

#[test]
fn a_namesake_in_the_changed_file_is_not_affected() {
    let project = Project::committed(
        "-- a.py --\nclass Ping:\n    kind = 1\n    def show(self): return self.kind
class Check:\n    kind = 2\n    def label(self): return self.kind",
    );
    project.replace(
        "a.py",
        "kind = 1\n    def show(self): return self.kind",
        "action = 1\n    def show(self): return self.action",
    );
    assert_eq!(project.json(&["impact"])["affected"], json!([]));
}

#[test]
fn a_template_that_nests_beyond_reason_is_searched_as_text() {
    let project = Project::new("-- Room.cs --\nclass Room { public int Floor; }");
    project.write("View.cshtml", format!("@model Room\n@Model.Floor\n{}", "@if (true) {\n<p>".repeat(2000)));
    let answer = &project.json(&["symbol", "Room.Floor"])["symbols"][0];
    assert_eq!((&answer["references"], &answer["mentions"][0]["path"]), (&json!([]), &json!("View.cshtml")));
}
