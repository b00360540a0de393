//! Whether a command line searches, reads, edits, asks the graph or runs something.

use super::{Command, commands};
use crate::transcripts::Kind;

/// What a command line is for.
pub(crate) struct Purpose {
    pub(crate) kind: Kind,
    /// The files that it prints, if it reads. A relative one includes the folders of each `cd`.
    pub(crate) files: Vec<String>,
    /// What it asks crowfly about.
    pub(crate) question: String,
}

/// What one command does. The last of these that a line has decides its kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Nothing,
    Prints,
    Searches,
    AsksGraph,
    MovesFiles,
    Runs,
    Writes,
}

pub(crate) fn purpose(line: &str) -> Purpose {
    let (mut strongest, mut folder) = (Effect::Nothing, String::new());
    let (mut files, mut question) = (Vec::new(), String::new());
    let below = |folder: &str, path: &str| std::path::Path::new(folder).join(path).display().to_string();
    for command in commands(line) {
        let effect = match command.effect() {
            // `cat a | grep b` searches, but `cat a | sort` only reads.
            Effect::Prints | Effect::Runs if command.is_filter => Effect::Nothing,
            // It keeps the log of a run.
            Effect::Writes if command.words[0] == "tee" && strongest == Effect::Runs => Effect::Nothing,
            effect => effect,
        };
        match (effect, command.words[0].as_str(), &command.operands()[..]) {
            (Effect::Prints, "sed" | "awk" | "jq", [_, paths @ ..]) | (Effect::Prints, _, paths) => {
                files.extend(paths.iter().map(|path| below(&folder, path)));
            }
            (Effect::AsksGraph, _, [_, words @ ..]) => question = words.join(","),
            (_, "cd", [path]) => folder = below(&folder, path),
            _ => {}
        }
        // What `make | grep error` searches is not the code.
        if !(command.is_filter && effect == Effect::Searches && strongest != Effect::Prints) {
            strongest = strongest.max(effect);
        }
    }
    let kind = match strongest {
        Effect::Prints => Kind::Read,
        Effect::Searches => Kind::Search,
        Effect::AsksGraph => Kind::Graph,
        Effect::MovesFiles | Effect::Writes => Kind::Edit,
        Effect::Nothing | Effect::Runs => Kind::Run,
    };
    files.retain(|file| kind == Kind::Read && !file.contains(['$', '*']));
    Purpose { kind, files, question }
}

impl Command {
    fn effect(&self) -> Effect {
        let has = |test: fn(&str) -> bool| self.words[1..].iter().any(|word| test(word));
        let is_in_place = |word: &str| {
            let letters = word.strip_prefix('-').unwrap_or_default();
            word.starts_with("--in-place")
                || letters.trim_start_matches(['n', 'E', 'r', 'p', '0']).starts_with('i')
        };
        let operands = self.operands();
        let subcommand = operands.first().copied().unwrap_or_default();
        match self.words[0].to_lowercase().as_str() {
            "cat" | "echo" | "printf" | "sed" | "awk" if self.writes_a_file() => Effect::Writes,
            "sed" | "perl" if has(is_in_place) => Effect::Writes,
            "tee" | "patch" | "apply_patch" | "set-content" => Effect::Writes,
            "mv" | "cp" | "rm" | "mkdir" | "rmdir" | "touch" | "ln" | "chmod" => Effect::MovesFiles,
            "find" if has(|word| word == "-delete") => Effect::MovesFiles,
            "grep" | "egrep" | "fgrep" | "rg" | "ag" | "ack" | "ugrep" | "ast-grep" | "findstr" | "find"
            | "fd" | "fdfind" | "ls" | "tree" | "select-string" | "get-childitem" => Effect::Searches,
            "cat" | "head" | "tail" | "sed" | "awk" | "nl" | "less" | "more" | "bat" | "jq"
            | "get-content" => Effect::Prints,
            "git" => match subcommand {
                "grep" | "ls-files" => Effect::Searches,
                "apply" => Effect::Writes,
                "mv" | "rm" => Effect::MovesFiles,
                _ => Effect::Runs,
            },
            "crowfly"
                if matches!(
                    subcommand,
                    "symbol" | "callers" | "explore" | "impact" | "rename" | "unused"
                ) =>
            {
                Effect::AsksGraph
            }
            "cd" | "pushd" | "popd" | "pwd" | "echo" | "printf" | "export" | "set" | "true" | "wc"
            | "for" | "done" | "else" | "fi" | "[" | "test" | "}" => Effect::Nothing,
            _ => Effect::Runs,
        }
    }

    fn writes_a_file(&self) -> bool {
        self.words.iter().enumerate().any(|(position, word)| {
            let Some(attached) = word.strip_prefix('>').map(|it| it.trim_start_matches('>')) else {
                return false;
            };
            let next = self.words.get(position + 1).map_or("&", String::as_str);
            let target = if attached.is_empty() { next } else { attached };
            !target.starts_with('&') && !target.starts_with("/dev/")
        })
    }

    /// The arguments before any redirection, without options and their values.
    fn operands(&self) -> Vec<&str> {
        let is_redirection = |word: &&str| word.trim_start_matches(['1', '2', '&']).starts_with(['>', '<']);
        let valued: &[&str] = match self.words[0].as_str() {
            "head" | "tail" => &["-n", "-c"],
            "git" => &["-C", "-c"],
            "crowfly" => {
                &["--root", "--path", "--role", "--depth", "--direction", "--max-tokens", "--offset"]
            }
            _ => &[],
        };
        let pairs = self.words.iter().zip(&self.words[1..]);
        let words = pairs.filter(|(before, _)| !valued.contains(&before.as_str())).map(|(_, it)| it.as_str());
        words.take_while(|it| !is_redirection(it)).filter(|it| !it.starts_with('-')).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_classed_by_what_it_does() {
        let cases: [(Kind, &[&str]); 5] = [
            (
                Kind::Search,
                &["cd a && rg x | head", "cat a | grep x", "git -C a grep x", "ls -la; echo; cat a"],
            ),
            (Kind::Search, &["find . -name '*.py' | xargs wc -l | sort", "grep '>' a 2>/dev/null || true"]),
            (Kind::Read, &["sed -n '1,9p' a", "nl -ba a | sed -n 1,5p", "for f in a b; do cat $f; done"]),
            (Kind::Edit, &["sed -Ei s/a/b/ a && pytest", "cat > a <<E\nmake\nE", "echo x >>a", "rm a"]),
            (
                Kind::Run,
                &["cargo test 2>&1 | grep FAIL", "mkdir b && make", "echo grep >&2", "git status", "'"],
            ),
        ];
        for (kind, lines) in cases {
            lines.iter().for_each(|line| assert_eq!(purpose(line).kind, kind, "{line}"));
        }
        assert_eq!(purpose("make 2>&1 | tee out.txt").kind, Kind::Run);
        assert_eq!(purpose("echo x | tee a.py").kind, Kind::Edit);
        assert_eq!(purpose("crowfly rename Order.amount price --write").kind, Kind::Graph);
        let asked = purpose("crowfly --root . symbol Order.amount --json | grep write");
        assert_eq!((asked.kind, asked.question.as_str()), (Kind::Graph, "Order.amount"));
        assert_eq!(
            purpose("head -n 5 a 'b c' 2>/dev/null; sed -n 1,5p d | tail -1").files,
            ["a", "b c", "d"]
        );
    }
}
