//! Which language a file is in.
//!
//! Its extension decides, if that is a language's. Any other file may be *read as* if it had one, because of its
//! whole name (`Rakefile`), its `#!` line, or the `linguist-language` that `.gitattributes` gives it.

use crate::words::lists;
use crate::{FAMILIES, Language, paths};

/// What stands for an extension. Each field is a list with spaces.
struct Marks {
    extension: &'static str,
    /// Linguist's names and aliases, in lower case, besides the language's own name.
    aliases: &'static str,
    /// Without their versions.
    interpreters: &'static str,
    file_names: &'static str,
}

const fn marks(
    extension: &'static str,
    aliases: &'static str,
    interpreters: &'static str,
    file_names: &'static str,
) -> Marks {
    Marks { extension, aliases, interpreters, file_names }
}

const MARKS: &[Marks] = &[
    marks("cpp", "cpp cuda", "", ""),
    marks("cs", "csharp cake", "dotnet dotnet-script", ""),
    marks("dart", "", "dart", ""),
    marks("exs", "", "elixir", ""),
    marks("go", "golang", "", ""),
    marks("js", "js node", "node nodejs zx qjs gjs", "Jakefile"),
    marks("kts", "", "kotlin kscript", ""),
    marks("lua", "", "lua luajit resty", ""),
    marks("m", "objc obj-c objectivec objective-c++ objc++", "", ""),
    marks("php", "", "php", ""),
    marks("py", "python3 py", "python pypy uv pipx", "SConstruct SConscript wscript"),
    marks(
        "rb",
        "rb rake jruby",
        "ruby jruby truffleruby rake",
        "Rakefile rakefile Gemfile Appraisals Berksfile Brewfile Capfile Dangerfile Fastfile Appfile Guardfile Podfile \
         Steepfile Thorfile Vagrantfile .irbrc .pryrc .simplecov",
    ),
    marks("rs", "rs", "rust-script", ""),
    marks("sc", "", "scala scala-cli amm", ""),
    marks("sh", "shell sh shell-script", "sh bash dash ash ksh", "PKGBUILD APKBUILD"),
    marks("swift", "", "swift", ""),
    marks("tf", "hcl", "", ""),
    marks("ts", "ts tsx", "deno bun tsx ts-node", ""),
];

/// Extensions that several languages use, so that an attribute or the text may overrule them.
const SHARED: &str = "h inc m";
/// Drupal's extensions for PHP.
const PHP_IF_IT_OPENS_SO: &str = "inc module install theme profile engine";
/// Extensions of what is no source, whatever its first line or an attribute says. Projects give these a language
/// to change the statistics on their page.
const NEVER_SOURCE: &str = "adoc bak cfg conf css csv diff dist example ftl htm html in ini j2 jinja jinja2 json jsp less \
    log markdown md orig patch properties rst sample sass scss snap sql stub svg template tmpl toml tpl txt vm xml yaml yml";

/// The language of the file at `path`, going by its name, with the position of its family in [`FAMILIES`].
pub fn language_of(path: &str) -> Option<(usize, &'static Language)> {
    let name = paths::file_name(path);
    match extension(name) {
        "" => {
            with_extension(MARKS.iter().find(|it| !name.is_empty() && lists(it.file_names, name))?.extension)
        }
        extension => with_extension(extension),
    }
}

/// The language that has an extension, with the position of its family.
pub fn with_extension(extension: &str) -> Option<(usize, &'static Language)> {
    FAMILIES.iter().enumerate().find_map(|(position, family)| {
        let language = family.languages.iter().find(|language| language.extensions.contains(&extension))?;
        Some((position, language))
    })
}

/// The extension that a file is read as, if its name does not tell. An empty one makes it plain text.
/// `attribute` is its `linguist-language`.
pub fn read_as(path: &str, text: &str, attribute: Option<&str>) -> Option<&'static str> {
    if !heeds_attribute(path) {
        return None;
    }
    let written = extension(paths::file_name(path));
    let is_shared = lists(SHARED, written);
    match attribute.map(str::to_lowercase) {
        // One front end reads the headers of both, and tells them apart by their text.
        Some(name) if is_shared && written != "m" && lists("c c++ cpp", &name) => None,
        Some(name) => named(&name).or_else(|| by_text(written, text)).or(is_shared.then_some("")),
        None => by_text(written, text),
    }
}

/// Whether a `linguist-language`, or else the text, could change how the file at `path` is read.
pub fn heeds_attribute(path: &str) -> bool {
    let written = extension(paths::file_name(path));
    lists(SHARED, written) || language_of(path).is_none() && !lists(NEVER_SOURCE, written)
}

/// That of `.irbrc` is empty.
fn extension(name: &str) -> &str {
    name.trim_start_matches('.').rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn named(name: &str) -> Option<&'static str> {
    let languages = FAMILIES.iter().flat_map(|family| family.languages);
    let own =
        || languages.into_iter().find(|it| it.name.eq_ignore_ascii_case(name))?.extensions.first().copied();
    MARKS.iter().find(|it| !name.is_empty() && lists(it.aliases, name)).map(|it| it.extension).or_else(own)
}

fn by_text(written: &str, text: &str) -> Option<&'static str> {
    let starts_a_line = |words: &[&str]| text.lines().any(|line| words.iter().any(|it| line.starts_with(it)));
    match written {
        _ if text.starts_with("<?php") && lists(PHP_IF_IT_OPENS_SO, written) => Some("php"),
        // MATLAB and Mercury have the extension too.
        "m" => (!starts_a_line(&["#import", "#include", "@import", "@interface", "@implementation"]))
            .then_some(""),
        // A header of C may have a part that only Objective-C sees.
        "h" => (text.contains("\n@end") && !text.contains("__OBJC__") && with_extension("m").is_some())
            .then_some("m"),
        _ => by_interpreter(text.strip_prefix("#!")?.lines().next()?),
    }
}

/// `line` is such as `/usr/bin/python3.12 -u` or `/usr/bin/env -S NAME=value npx tsx`.
fn by_interpreter(line: &str) -> Option<&'static str> {
    let programs = line.split_whitespace().filter(|it| !it.starts_with('-') && !it.contains('='));
    let program = programs
        .map(|it| paths::file_name(it).trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'))
        .find(|it| !it.is_empty() && !lists("env npx bunx pnpm yarn bundle exec", it))?;
    MARKS.iter().find(|it| lists(it.interpreters, program)).map(|it| it.extension)
}

#[cfg(test)]
mod tests {
    use super::read_as;

    #[test]
    fn the_first_line_names_the_interpreter() {
        for (line, expected) in [
            ("#!/usr/bin/python3.12 -u", Some("py")),
            ("#! /usr/bin/env python", Some("py")),
            ("#!/usr/bin/env -S uv run --script", Some("py")),
            ("#!/usr/bin/env -S NODE_OPTIONS=--trace npx tsx", Some("ts")),
            ("#!/usr/bin/env -S bundle exec ruby", Some("rb")),
            ("#!/bin/sh -e", Some("sh")),
            ("#!/usr/bin/perl python", None),
            ("#!/usr/bin/env", None),
            ("#!", None),
            ("python", None),
        ] {
            assert_eq!(read_as("bin/run", line, None), expected, "{line}");
        }
    }

    #[test]
    fn only_an_extension_that_says_too_little_is_overruled() {
        for (path, text, attribute, expected) in [
            ("a.py", "#!/bin/sh", Some("Java"), None),
            ("a.html", "", Some("Java"), None),
            ("run.sh.j2", "#!/bin/sh", None, None),
            ("a.cgi", "#!/usr/bin/ruby", None, Some("rb")),
            ("a.tac", "", Some("Python"), Some("py")),
            ("a.tac", "", Some("Fortran"), None),
            ("a.inc", "", Some("Assembly"), Some("")),
            ("a.inc", "<?php", None, Some("php")),
            ("a.h", "", Some("C++"), None),
            ("a.m", "function y = f(x)", None, Some("")),
            ("a.m", "#import \"a.h\"", None, None),
        ] {
            assert_eq!(read_as(path, text, attribute), expected, "{path} {text}");
        }
    }
}
