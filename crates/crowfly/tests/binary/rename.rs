//! `rename`.
//!
//! A file in `tests/renames` is a description, some `rename` commands and a project. Each command writes unless it
//! has `--write=false`. The snapshot has its answer and the lines that it changed. In an argument, `@ping.kind`
//! stands for the id that the last answer gave that group.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::json;

use crate::project::{Project, items, site};
use crate::server::Client;

fn transcript(case: &str) -> String {
    let project = Project::committed(case);
    let (mut transcript, mut last) = (String::new(), String::new());
    for command in case.lines().take_while(|it| !it.starts_with("-- ")).filter(|it| it.starts_with("rename "))
    {
        let id = |word: &str| match word.strip_prefix('@') {
            Some(shape) => {
                last[..last.find(&format!("] {shape}")).expect(shape)].rsplit('[').next().unwrap().to_owned()
            }
            None => word.to_owned(),
        };
        let words = command.split(' ').map(|it| Vec::from_iter(it.split(',').map(id)).join(","));
        let words = Vec::from_iter(words.filter(|it| it != "--write=false"));
        let mut arguments = Vec::from_iter(words.iter().map(String::as_str));
        arguments.extend((!command.contains("--write=false")).then_some("--write"));
        let output = project.run(&arguments);
        let answer = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        project.run_git(&["add", "--all"]);
        let changes = project.git_text(&["diff", "--cached", "--unified=0", "--find-renames=10%"]);
        assert_eq!(
            output.status.code(),
            Some(if answer.starts_with("crowfly:") { 2 } else { 0 }),
            "{answer}"
        );
        writeln!(transcript, "$ {command}\n{}", answer.trim_end()).unwrap();
        let is_shown =
            |it: &&str| it.starts_with('+') && !it.starts_with("+++") || it.starts_with("rename to");
        changes.lines().filter(is_shown).for_each(|it| writeln!(transcript, "{it}").unwrap());
        transcript.push('\n');
        if output.status.success() {
            last = answer;
        }
        if !changes.is_empty() {
            project.commit();
        }
    }
    transcript
}

#[test]
fn cases() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/renames");
    let paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()));
    assert!(!paths.is_empty());
    for path in paths {
        let name = format!("rename-{}", path.file_stem().unwrap().display());
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, transcript(&fs::read_to_string(&path).unwrap()));
        });
    }
}

const TOTAL: &str =
    "-- a.py --\nclass Cart:\n    def total(self): ...\nCart().total()\ndef show(it):\n    it.total()";

#[test]
fn json_has_the_edits_and_what_is_left_and_pages_without_losing_either() {
    let project = Project::new(TOTAL);
    let answer = project.json(&["rename", "Cart.total", "whole", "--all"]);
    let sites = |key: &str| Vec::from_iter(items(&answer[key]).iter().map(site));
    assert_eq!(
        (sites("edits"), sites("left")),
        (vec!["a.py:2:9".into(), "a.py:3:8".into()], vec!["a.py:5:8".into()])
    );
    assert_eq!((&answer["written"], &answer["left"][0]["source"]), (&json!(false), &json!("it.total()")));

    project.write("b.py", format!("from a import Cart\n{}", "Cart().total()\n".repeat(50)));
    let (mut seen, mut offset) = (0, json!(0));
    while !offset.is_null() {
        let page = project.json(&[
            "rename",
            "Cart.total",
            "whole",
            "--max-tokens=500",
            &format!("--offset={offset}"),
        ]);
        seen += items(&page["edits"]).len() + items(&page["left"]).len();
        offset = page["next_offset"].clone();
    }
    assert_eq!(seen, 53);
}

#[test]
fn a_search_for_stand_ins_that_reaches_its_limit_says_so() {
    let project = Project::new(
        "-- use.ts --\nimport { save } from './row';\nexport const keep = (post: { id: number }) => save(post);",
    );
    let answer = |calls: usize| {
        let declarations = "interface Row { id: number }\nexport function save(row: Row) {}\n";
        project.write("row.ts", format!("{declarations}{}", "Date.now();\n".repeat(calls)));
        project.text(&["rename", "Row.id", "key"])
    };
    assert!(answer(1).contains("2 lines in 2 files, all proven"));
    let cut = answer(8001);
    assert!(cut.contains("stopped 1 file short") && !cut.contains("all proven"), "{cut}");
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let project = Project::new("");
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    project.write("a.py", b"\xef\xbb\xbf# \xc3\xa9\r\ndef total(): ...\r\n");
    project.write("b.py", utf16("\u{feff}from a import total\r\n'\u{91d1}', total()"));
    project.text(&["rename", "total", "größe", "--write"]);
    let read = |path| fs::read(project.root.join(path)).unwrap();
    assert_eq!(read("a.py"), "\u{feff}# é\r\ndef größe(): ...\r\n".as_bytes());
    assert_eq!(read("b.py"), utf16("\u{feff}from a import größe\r\n'\u{91d1}', größe()"));
}

#[test]
fn generated_code_is_named() {
    let project = Project::new(
        "-- go.mod --\nmodule a\n-- a.go --\n// Code generated by x. DO NOT EDIT.\npackage a\nvar Size = 1",
    );
    assert!(project.text(&["rename", "Size", "Width"]).contains("Beware: a.go is generated"));
}

#[test]
fn the_tool_writes_only_when_told_and_a_read_only_server_lacks_it() {
    let project = Project::new(TOTAL);
    let mut read_only = Client::start(&project, &["--read-only"]);
    assert!(!read_only.request("tools/list", json!({})).to_string().contains("rename_symbol"));
    assert!(!read_only.greeting.to_string().contains("rename_symbol"));
    let call =
        json!({"name": "rename_symbol", "arguments": {"symbol": "total", "to": "whole", "write": true}});
    assert!(read_only.request("tools/call", call)["error"].is_object());

    let mut client = Client::start(&project, &[]);
    let mut rename = |arguments| client.call("rename_symbol", arguments);
    assert!(rename(json!({"symbol": "total"})).unwrap_err().contains("to is missing"));
    assert!(
        rename(json!({"symbol": "total", "to": "whole", "write": "soon"}))
            .unwrap_err()
            .contains("true or false")
    );
    let preview = rename(json!({"symbol": "total", "to": "whole"})).unwrap();
    assert!(
        preview.starts_with("Would rename")
            && preview.contains(r#"rename_symbol(symbol="total", to="whole", write"#)
    );
    assert_eq!(project.places("total"), ["a.py:2"]);
    rename(json!({"symbol": "total", "to": "whole", "write": "true", "include": ["a.py:5"]})).unwrap();
    assert_eq!(fs::read_to_string(project.root.join("a.py")).unwrap().matches("whole").count(), 3);
    assert!(client.call("query_symbol", json!({"symbol": "whole"})).unwrap().contains("a.py:2"));
}
