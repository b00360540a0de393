//! A file as users really save it gives the same symbols and lines as a clean one.

use crate::project::{Project, items, path_and_line};

/// Each defines `größe` and calls it twice. `@` stands for the text of a comment.
const SOURCES: [(&str, &str); 5] = [
    ("py", "# @\ndef größe():\n    return 1  # @\n\ndef 使用():\n    return größe() + größe()\n"),
    (
        "ts",
        "// @\nfunction größe() {\n    return 1; // @\n}\nfunction 使用() {\n    return größe() + größe();\n}\n",
    ),
    (
        "java",
        "class A { // @\n    int größe() { return 1; }\n    int 使用() {\n        return größe() + größe();\n    }\n}\n",
    ),
    (
        "go",
        "package a // @\nfunc größe() int { return 1 }\nfunc 使用() int {\n    return größe() + größe()\n}\n",
    ),
    ("rs", "// @\nfn größe() -> u8 { 1 }\nfn 使用() -> u8 {\n    größe() + größe()\n}\n"),
];
/// 金额 in GBK.
const GBK: &[u8] = b"\xbd\xf0\xb6\xee";

fn with_comment(text: &str, comment: &[u8]) -> Vec<u8> {
    text.split('@').map(str::as_bytes).collect::<Vec<_>>().join(comment)
}

/// The lines of the definition and of its exact references.
fn lines(path: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let project = Project::new("");
    project.write(path, bytes);
    let symbols = project.symbols("größe");
    let exact =
        symbols.iter().flat_map(|it| items(&it["references"])).filter(|it| it["resolution"] == "exact");
    symbols.iter().chain(exact).map(path_and_line).collect()
}

#[test]
fn line_endings_marks_encodings_and_tabs_change_nothing() {
    for (extension, text) in SOURCES {
        let path = format!("my 项目/源 文件.{extension}");
        let clean = lines(&path, text);
        assert_eq!(clean.len(), 3, "{path}");
        let marked = format!("\u{feff}{text}");
        let forms: [Vec<u8>; 8] = [
            text.replace('\n', "\r\n").into(),
            text.trim_end().into(),
            text.replace("    ", "\t").into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into(),
            with_comment(text, GBK),
            with_comment(text, b"caf\xe9"),
        ];
        for (form, bytes) in forms.into_iter().enumerate() {
            assert_eq!(lines(&path, bytes), clean, "{path}, form {form}");
        }
    }
}

#[test]
fn columns_count_characters_after_any_mark() {
    let project = Project::new("");
    project.write("a.ts", "\u{feff}const é = 1; é + é;\r\n");
    assert!(project.text(&["export"]).contains(r#""line":1,"column":18"#));
}

#[test]
fn undecodable_bytes_are_named_and_the_right_encoding_shows_them() {
    let project = Project::new("");
    project.write("a.py", with_comment("\namount = 1  # @\n", GBK));
    assert!(project.text(&["status"]).contains("a.py:2: undecodable bytes; set CROWFLY_ENCODING"));
    let answer = project.command(&["symbol", "amount"]).env("CROWFLY_ENCODING", "gbk").output().unwrap();
    assert!(String::from_utf8(answer.stdout).unwrap().contains("amount = 1  # 金额"));
}

#[test]
fn a_syntax_error_or_a_merge_conflict_leaves_the_other_symbols() {
    let conflict = "<<<<<<< HEAD\n=======\n>>>>>>> theirs\n";
    for (extension, text) in SOURCES {
        for damage in [conflict, "= ) ? (\n"] {
            let project = Project::new("");
            let line = text[..text.find("使用").unwrap()].rfind('\n').unwrap() + 1;
            project.write(&format!("a.{extension}"), [&text[..line], damage, &text[line..]].concat());
            assert_eq!(project.symbols("größe, 使用").len(), 2, "{extension}: {damage}");
            assert!(project.text(&["status"]).contains("syntax error"));
        }
    }
}

#[test]
fn a_bracket_or_quote_too_many_or_too_few_misplaces_nothing_after_it() {
    let sources = [
        ("ts", "function one() {\n@}\nfunction two() {\n    one();\n}\n"),
        ("java", "class A {\n  void one() {\n@  }\n  void two() {\n    one();\n  }\n}\n"),
        ("go", "package a\nfunc one() {\n@}\nfunc two() {\n    one()\n}\n"),
        ("c", "void one() {\n@}\nvoid two() {\n    one();\n}\n"),
        ("rs", "fn one() {\n@}\nfn two() {\n    one();\n}\n"),
    ];
    let conflict = "<<<<<<< HEAD\n    if (a) {\n=======\n    if (b) {\n>>>>>>> theirs\n    }\n";
    for (extension, text) in sources {
        for damage in [conflict, "    if (a) { // {\n", "    }\n", "    f(a,\n", "    x = \"a\n"] {
            let project = Project::new("");
            project.write(&format!("a.{extension}"), text.replace('@', damage));
            let call = &project.symbols("one")[0]["references"][0];
            let caller = if extension == "java" { "A.two" } else { "two" };
            assert!(
                call["enclosing"] == caller && call["resolution"] == "exact",
                "{extension}: {damage}{call}"
            );
        }
    }
}
