//! Each analysis on a small tree, as a caller without `crowfly-query` uses it.

use std::fs;
use std::sync::Arc;

use crowfly_analysis::calls::{self, Cutoff, Depths, Indirection};
use crowfly_analysis::explore::{self, Selected};
use crowfly_analysis::hierarchy::{self, Relatives};
use crowfly_analysis::impact::{self, ChangeKind, DanglingKind};
use crowfly_analysis::usages::{self, MentionKind, Owner};
use crowfly_analysis::{Analysis, PathFilter, Site, Verdict, View, routes, unused, wire_names};
use crowfly_facts::Role;
use crowfly_index::{Index, Options, Snapshot};
use crowfly_resolve::Symbol;
use tempfile::TempDir;

const SHAPES: &str = "\
class Shape:
    def area(self): pass

class Square(Shape):
    def area(self): pass

class Tile(Square): pass

class Field:
    def area(self): pass
";

const REPORT: &str = "\
from shapes import Field, Shape, Square

def report(square: Square, shape: Shape, field: Field, thing):
    square.area()
    shape.area()
    thing.area()
    field.area()
    # The area comes last.
    total_area = 'area'
    return square.area
";

/// Some files in a folder of their own, indexed.
struct Tree {
    snapshot: Arc<Snapshot>,
    _root: TempDir,
}

fn tree(files: &[(&str, &str)]) -> Tree {
    let root = tempfile::tempdir().unwrap();
    files.iter().for_each(|(path, text)| fs::write(root.path().join(path), text).unwrap());
    let snapshot = Index::open(root.path(), &Options::default()).unwrap().refresh(&mut |_| {}).unwrap();
    Tree { snapshot, _root: root }
}

fn check(files: &[(&str, &str)], test: impl FnOnce(&Analysis<'_>)) {
    test(&Analysis::new(&View::new(&tree(files).snapshot)));
}

fn check_shapes(test: impl FnOnce(&Analysis<'_>)) {
    check(&[("shapes.py", SHAPES), ("report.py", REPORT)], test);
}

fn symbol(analysis: &Analysis<'_>, name: &str) -> Symbol {
    let named = analysis.view.symbols_named(name.rsplit('.').next().unwrap());
    named.into_iter().find(|&it| analysis.resolver.display_name(it) == name).unwrap()
}

fn line(analysis: &Analysis<'_>, site: Site) -> u32 {
    analysis.view.place(site).line
}

#[test]
fn uses_have_places_roles_and_verdicts() {
    check_shapes(|analysis| {
        let found = usages::find(analysis, &[symbol(analysis, "Square.area")], usages::Options::default());
        let uses = Vec::from_iter(found.uses().map(|it| (line(analysis, it.site), it.role, it.verdict)));
        let expected = [
            (4, Role::Call, Verdict::Exact),
            (10, Role::Read, Verdict::Exact),
            (5, Role::Call, Verdict::Via(symbol(analysis, "Shape.area"))),
            (6, Role::Call, Verdict::Possible),
        ];
        assert_eq!(uses, expected);
        assert!(found.mentions.is_empty() && found.others.is_empty());
    });
}

#[test]
fn every_whole_word_is_accounted_for_once() {
    check_shapes(|analysis| {
        let found = usages::find(analysis, &[symbol(analysis, "Square.area")], usages::Options::ACCOUNTING);
        let kinds = Vec::from_iter(found.mentions.iter().map(|it| it.kind));
        assert_eq!(kinds, [MentionKind::Text, MentionKind::Comment, MentionKind::LongerName]);
        assert_eq!(found.others[0].owner, Owner::Symbol(symbol(analysis, "Field.area")));

        let mut sites = found.definitions.clone();
        sites.extend(found.uses().map(|it| it.site));
        sites.extend(found.others.iter().map(|it| it.site));
        sites.extend(found.mentions.iter().filter(|it| it.kind != MentionKind::LongerName).map(|it| it.site));
        sites.sort();
        assert_eq!(sites, usages::whole_words(analysis, "area"));
    });
}

#[test]
fn symbols_asked_about_together_share_the_hits() {
    check_shapes(|analysis| {
        let family = [symbol(analysis, "Shape.area"), symbol(analysis, "Square.area")];
        let options = usages::Options { role: Some(Role::Call), ..usages::Options::ACCOUNTING };
        let found = usages::find(analysis, &family, options);
        let lines = |uses: &[usages::Use]| Vec::from_iter(uses.iter().map(|it| line(analysis, it.site)));
        assert_eq!([&found.exact[0], &found.exact[1], &found.possible].map(|it| lines(it)), [[5], [4], [6]]);
        assert_eq!(found.definitions.len(), 2);
    });
}

#[test]
fn a_filter_narrows_the_search() {
    check_shapes(|analysis| {
        let filter = PathFilter::new(analysis.view.snapshot, "sha*.py").unwrap();
        let narrowed = Analysis::within(analysis.view, filter);
        let found = usages::find(&narrowed, &[symbol(analysis, "Shape")], usages::Options::default());
        assert_eq!(Vec::from_iter(found.uses().map(|it| it.role)), [Role::Inherit]);
    });
}

#[test]
fn a_member_has_bases_and_heirs() {
    check_shapes(|analysis| {
        let expected = Relatives::Member {
            overrides: vec![symbol(analysis, "Shape.area")],
            overridden_by: Vec::new(),
            inherited_by: vec![symbol(analysis, "Tile")],
        };
        assert_eq!(hierarchy::of(analysis, symbol(analysis, "Square.area")).relatives, expected);
    });
}

#[test]
fn searches_for_calls_say_where_they_stop() {
    let mut text = "def leaf(): pass\ndef top():\n".to_owned();
    text.extend((0..250).map(|number| format!("    middle{number}()\n")));
    text.extend((0..250).map(|number| format!("def middle{number}(): leaf()\n")));
    check(&[("wide.py", &text)], |analysis| {
        let (top, leaf) = (symbol(analysis, "top"), symbol(analysis, "leaf"));
        let callers = |depth| calls::graph(analysis, leaf, Depths { callers: depth, callees: 0 }).callers;
        assert_eq!((callers(1).edges.len(), callers(1).cutoff), (250, None));
        assert_eq!(callers(2).cutoff, Some(Cutoff { depth: 2, pending: 51 }));

        let many = calls::paths(analysis, &[top], &[leaf]).shortest;
        assert!(many.is_truncated && many.items.len() == 20 && many.items[0].len() == 2);
        let one = calls::paths(analysis, &[symbol(analysis, "middle7")], &[leaf]).shortest;
        assert!(!one.is_truncated && one.items.len() == 1);
    });
}

#[test]
fn without_a_path_the_open_ends_are_given() {
    check(&[("bus.py", "def goal(): pass\ndef emit(handlers):\n    handlers[0]()\n")], |analysis| {
        let found = calls::paths(analysis, &[symbol(analysis, "emit")], &[symbol(analysis, "goal")]);
        assert!(found.shortest.items.is_empty() && !found.reached.is_truncated);
        let ends = found.open_ends.items.iter().map(|it| (line(analysis, it.call.site), it.call.kind));
        assert_eq!(Vec::from_iter(ends), [(3, Indirection::Value)]);
    });
}

#[test]
fn a_rename_leaves_uses_dangling_and_reaches_their_tests() {
    let test = ("test_tax.py", "import tax\ndef test_rate():\n    tax.rate()\n");
    let old = tree(&[("tax.py", "def rate(): return 19\n"), test]);
    let new = tree(&[("tax.py", "def percentage(): return 19\n"), test]);
    let (old, new) = (View::new(&old.snapshot), View::new(&new.snapshot));
    let (before, after, changed) = (Analysis::new(&old), Analysis::new(&new), ["tax.py".to_owned()]);
    let found = impact::find(&before, &after, &changed, &impact::Options::default());

    assert_eq!(Vec::from_iter(found.changes.iter().map(|it| it.kind)), [ChangeKind::Renamed]);
    let dangling = found.dangling.iter().map(|it| (line(&after, it.site), it.kind, it.lost));
    assert_eq!(
        Vec::from_iter(dangling),
        [(3, DanglingKind::Exact, impact::Lost::Symbol(symbol(&before, "rate")))]
    );
    assert_eq!(found.tests.items[0].tests[0].symbol, symbol(&after, "test_rate"));
    assert!(!found.tests.is_truncated);
}

#[test]
fn what_nothing_names_is_unused() {
    check_shapes(|analysis| {
        assert_eq!(unused::find(analysis), [symbol(analysis, "report"), symbol(analysis, "Tile")]);
    });
}

#[test]
fn words_and_urls_lead_to_code() {
    let text = "\
from flask import Flask
app = Flask('shop')

def round_refund(amount): return amount

@app.get('/orders/<number>')
def show(number): return round_refund(number)
";
    check(&[("shop.py", text)], |analysis| {
        let (show, round_refund) = (symbol(analysis, "show"), symbol(analysis, "round_refund"));
        assert_eq!(routes::matching(analysis, "GET /orders/7")[0].handler, Some(show));
        assert_eq!(explore::map(analysis).routes[0].to_string(), "GET /orders/<number>");

        let findings = explore::search(analysis, "how are refunds rounded", |_| Selected::Nothing);
        assert_eq!(findings.ranked.items[0].symbol, round_refund);
        assert!(!findings.ranked.is_truncated);
        let calls = findings.calls(analysis, 0).items;
        assert_eq!(Vec::from_iter(calls.iter().map(|it| (it.from, it.to))), [(show, round_refund)]);
    });
}

#[test]
fn wire_names_come_from_tags_annotations_derives_and_bases() {
    let files = [
        (
            "a.go",
            "package a\ntype Row struct {\n Tagged int `json:\"tag_ged,omitempty\" gorm:\"size:3;column:tg\"`\n \
             Bare int `json:\",omitempty\" gorm:\"-\"`\n Untagged int `gorm:\"-\"`\n hidden int\n}",
        ),
        (
            "A.java",
            "@Entity class A { @Column(name = \"net_sum\") int sum; @JsonProperty(\"n\") int count; \
             @Transient int cache; static int LIMIT; }\nclass Plain { int plain; }",
        ),
        (
            "a.rs",
            "#[derive(Debug, serde::Serialize)]\n#[serde(rename_all = \"camelCase\")]\nstruct S { unit_price: u8, \
             #[serde(rename = \"type\")] sort: u8, #[serde(skip)] memo: u8, #[serde(alias = \"qty\")] pieces: u8 }",
        ),
        (
            "a.py",
            "from django.db import models\nfrom pydantic import BaseModel, Field\nclass Base(models.Model): ...\n\
             class Ping(Base):\n    kind = models.CharField('label')\n    n = models.IntegerField(db_column='nr')\n\
             \n    def f(self):\n        self.scratch = 1\n\
             class Body(BaseModel):\n    title: str\n    tag: str = Field('x', alias='Tag')\n",
        ),
        (
            "b.rs",
            "#[cfg_attr(x, derive(Serialize), serde(rename_all = \"snake_case\", rename_all_fields = \"camelCase\"))]\n\
             enum E { IoFailed { retry_at: u8, #[serde(default)] #[serde(rename = \"c\")] cause: u8 } }\n\
             #[derive(Serialize, FromRow)] #[serde(rename_all(serialize = \"SCREAMING-KEBAB-CASE\"))]\n\
             struct R { net_fee: u8, #[serde(flatten)] #[diesel(column_name = more)] extra: u8 }",
        ),
        ("a.ts", "class T { @Column({ name: 'made_at' }) made: Date; }"),
    ];
    let expected = [
        ("Tagged", "tag_ged json, tg gorm"),
        ("Bare", "own Bare json"),
        ("Untagged", "own Untagged json"),
        ("hidden", ""),
        ("sum", "net_sum Column"),
        ("count", "n JsonProperty, own count Entity"),
        ("cache", ""),
        ("LIMIT", ""),
        ("plain", ""),
        ("unit_price", "own unitPrice Serialize"),
        ("sort", "type serde"),
        ("memo", ""),
        ("pieces", "qty serde, own pieces serde"),
        ("kind", "own kind Model"),
        ("n", "nr db_column"),
        ("scratch", ""),
        ("title", "own title BaseModel"),
        ("tag", "Tag alias"),
        ("made", "made_at Column"),
        ("IoFailed", "own io_failed Serialize"),
        ("retry_at", "own retryAt Serialize"),
        ("cause", "c serde"),
        ("net_fee", "own NET-FEE Serialize, own net_fee FromRow"),
        ("extra", "more diesel"),
    ];
    check(&files, |analysis| {
        let found = expected.map(|(field, _)| {
            let names = wire_names::of(analysis.view, analysis.view.symbols_named(field)[0]).into_iter();
            let names = names
                .map(|it| format!("{}{} {}", if it.follows_field { "own " } else { "" }, it.name, it.marker));
            (field, Vec::from_iter(names).join(", "))
        });
        assert_eq!(found, expected.map(|(field, names)| (field, names.to_owned())));
    });
}
