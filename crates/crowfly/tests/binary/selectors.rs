//! The ways to say which symbol is meant.

use crate::project::{Project, items, path_and_line};

const FIXTURE: &str = "
-- src/base.ts --
export class Base {
  size = 0;
  grow(by: number) {
    const doubled = by * 2;
    this.size += doubled;
  }
}
-- src/box.ts --
import { Base as Parent } from './base';
export class Box extends Parent {}
export class Bag { size = 1; }
-- test/box.ts --
import { Box } from '../src/box';
export const seen = new Box().size;
";

#[test]
fn each_form_selects_its_symbol() {
    let project = Project::new(FIXTURE);
    let absolute = format!("{}:2", project.root.join("src/base.ts").display());
    for selector in
        ["Base.size", "Base::size", "Base#size", "Box.size", "src/base.ts:size", "base.ts:2", &absolute]
    {
        assert_eq!(project.places(selector), ["src/base.ts:2"], "{selector}");
    }
    for selector in ["grow()", "`Base.grow(by, twice)`", "./src/base.ts:5", "src\\base.ts:3"] {
        assert_eq!(project.places(selector), ["src/base.ts:3"], "{selector}");
    }
    assert_eq!(project.places("size"), ["src/base.ts:2", "src/box.ts:3"]);
    assert_eq!(project.places("Bag.size, Parent"), ["src/box.ts:3", "src/base.ts:1"]);
}

#[test]
fn a_line_selects_its_local_but_has_the_callers_of_its_function() {
    let project = Project::new(FIXTURE);
    assert_eq!(project.symbols("src/base.ts:4")[0]["name"], "doubled");
    assert_eq!(project.json(&["callers", "src/base.ts:4"])["symbols"][0]["name"], "grow");
}

#[test]
fn an_unknown_selector_gets_no_substitute() {
    let project = Project::new(FIXTURE);
    project.write("../outside.ts", "export const size = 1;");
    for selector in
        ["Bag.grow", "sise", "src/base.ts:99", "src/base.ts:0", "../outside.ts", "src", "::", "é("]
    {
        let answer = project.json(&["symbol", selector]);
        assert!(items(&answer["symbols"]).is_empty() && items(&answer["files"]).is_empty(), "{selector}");
    }
    assert_eq!(project.json(&["symbol", "Bag.grow"])["unknown"][0]["suggestions"][0], "Base.grow");
}

#[test]
fn path_and_role_narrow_the_uses() {
    let project = Project::new(FIXTURE);
    let uses = |option, value| {
        let answer = project.json(&["symbol", "Base.size", option, value]);
        items(&answer["symbols"][0]["references"]).iter().map(path_and_line).collect::<Vec<_>>()
    };
    for path in ["test", "test/", "te*/**", "box.ts"] {
        assert_eq!(uses("--path", path), ["test/box.ts:2"], "{path}");
    }
    assert_eq!(uses("--role", "write"), ["src/base.ts:5"]);
}
