//! What an agent's shell command does, as far as its words show.

mod purpose;

pub(crate) use self::purpose::purpose;

/// One program with its arguments.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Command {
    /// The first is the program's file name. Assignments and wrappers such as `xargs` are dropped.
    pub(crate) words: Vec<String>,
    /// Whether it reads what the command before it prints.
    pub(crate) is_filter: bool,
}

const WRAPPERS: [&str; 11] =
    ["xargs", "sudo", "time", "timeout", "env", "command", "nice", "do", "then", "if", "!"];
/// What these print is source. PowerShell's listings hand on the files themselves.
const FEEDERS: [&str; 4] = ["cat", "Get-Content", "Get-ChildItem", "gci"];
/// The options of grep and ripgrep whose value is the next word.
const VALUED_OPTIONS: [&str; 24] = [
    "-A",
    "-B",
    "-C",
    "-m",
    "-g",
    "-t",
    "-T",
    "-d",
    "-M",
    "-j",
    "--include",
    "--exclude",
    "--exclude-dir",
    "--glob",
    "--iglob",
    "--type",
    "--type-not",
    "--max-count",
    "--max-depth",
    "--context",
    "--after-context",
    "--before-context",
    "--sort",
    "--replace",
];
const DECLARING_WORDS: [&str; 14] = [
    "def",
    "class",
    "function",
    "func",
    "fn",
    "struct",
    "interface",
    "enum",
    "trait",
    "type",
    "const",
    "let",
    "new",
    "import",
];

/// The commands of a command line, in order. A here-document ends it.
pub(crate) fn commands(line: &str) -> Vec<Command> {
    let (mut commands, mut start, mut is_piped) = (Vec::new(), 0, false);
    let (mut quote, mut is_escaped, mut previous) = (None, false, ' ');
    let mut end = line.len();
    for (offset, character) in line.char_indices() {
        match (quote, character) {
            _ if is_escaped => is_escaped = false,
            (None | Some('"'), '\\') => is_escaped = true,
            (Some(open), _) if character != '\n' || open != '\n' => {
                quote = quote.filter(|_| character != open);
            }
            // A comment is a quotation that the end of the line closes.
            (None, '#') if previous.is_whitespace() => quote = Some('\n'),
            (None, '\'' | '"') => quote = Some(character),
            (None, '<') if previous == '<' => {
                end = line[offset..].find('\n').map_or(end, |length| offset + length);
            }
            (None, '&') if previous == '>' || line[offset..].starts_with("&>") => {}
            _ if offset >= end => break,
            (_, '|' | '&' | ';' | '\n' | '(' | ')' | '`') => {
                quote = None;
                commands.extend(command(&line[start..offset], is_piped));
                (start, is_piped) = (offset + 1, character == '|' && previous != '|');
            }
            _ => {}
        }
        previous = character;
    }
    commands.extend(command(&line[start.min(end)..end], is_piped));
    commands.into_iter().flat_map(Command::unwrapped).collect()
}

fn command(text: &str, is_piped: bool) -> Option<Command> {
    let mut words = shlex::split(text)?;
    let is_lead_in = |word: &String| {
        WRAPPERS.contains(&word.as_str())
            || word.contains('=')
            || word.starts_with(|it: char| "-{".contains(it) || it.is_ascii_digit())
    };
    let lead_in: Vec<String> = words.drain(..words.iter().position(|it| !is_lead_in(it))?).collect();
    words[0] = words[0].rsplit(['/', '\\']).next()?.trim_end_matches(".exe").to_owned();
    Some(Command { words, is_filter: is_piped && !lead_in.iter().any(|it| it == "xargs") })
}

impl Command {
    /// The commands of `bash -c LINE`, or else itself.
    fn unwrapped(self) -> Vec<Self> {
        script_of(&self.words).map(commands).unwrap_or_else(|| vec![self])
    }

    /// The patterns, if it is grep, ripgrep or the like, or runs one.
    pub(crate) fn search_patterns(&self) -> Vec<&str> {
        if ["Select-String", "sls"].iter().any(|it| it.eq_ignore_ascii_case(&self.words[0])) {
            let named = self.words.iter().skip_while(|it| !it.eq_ignore_ascii_case("-Pattern")).nth(1);
            return Vec::from_iter(
                named.or(self.words.get(1).filter(|it| !it.starts_with('-'))).map(String::as_str),
            );
        }
        let is_grep = |word: &str| matches!(word, "grep" | "egrep" | "fgrep" | "rg" | "ag" | "ack" | "ugrep");
        let may_run_one = matches!(self.words[0].as_str(), "git" | "find");
        let program =
            self.words.iter().take(if may_run_one { usize::MAX } else { 1 }).position(|it| is_grep(it));
        let Some(program) = program else { return Vec::new() };
        let mut words = self.words[program + 1..].iter().map(String::as_str);
        let (mut named, mut first) = (Vec::new(), None);
        while let Some(word) = words.next() {
            match word {
                "--files" | "-f" | "--file" => return Vec::new(),
                "--" => first = first.or(words.next()),
                _ if VALUED_OPTIONS.contains(&word) => drop(words.next()),
                _ if word == "--regexp"
                    || word.starts_with('-') && !word.starts_with("--") && word.ends_with('e') =>
                {
                    named.extend(words.next());
                }
                _ if word.starts_with('-') => named.extend(word.strip_prefix("--regexp=")),
                _ => first = first.or(Some(word)),
            }
        }
        if named.is_empty() { first.into_iter().collect() } else { named }
    }
}

/// The command line that these words hand to a shell.
pub(crate) fn script_of(words: &[String]) -> Option<&str> {
    let [program, .., option, script] = words else { return None };
    let program = program.rsplit(['/', '\\']).next()?.trim_end_matches(".exe");
    let is_shell = matches!(program, "sh" | "bash" | "zsh" | "dash" | "pwsh" | "powershell");
    (is_shell && matches!(option.as_str(), "-c" | "-lc" | "-Command")).then_some(script)
}

/// The identifiers that a search pattern is after. `def total`, `\btotal\(` and `\.total` are each after `total`.
pub(crate) fn identifiers(pattern: &str) -> Vec<String> {
    let spaced = ["\\s+", "\\s*", "\\s", "\\b", "\\<", "\\>"]
        .iter()
        .fold(pattern.to_owned(), |text, it| text.replace(it, " "));
    let is_identifier = |word: &str| {
        word.chars().count() > 1
            && !word.starts_with(|it: char| it.is_ascii_digit())
            && word.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    let identifier = |alternative: &str| {
        let core = alternative.trim_matches(|it: char| "^$()=: ".contains(it));
        let words: Vec<&str> =
            core.split_whitespace().skip_while(|it| core != *it && DECLARING_WORDS.contains(it)).collect();
        let [path] = words[..] else { return None };
        let parts: Vec<&str> =
            path.split(['.', ':']).flat_map(|it| it.split("->")).filter(|it| !it.is_empty()).collect();
        parts.last().filter(|_| parts.iter().all(|it| is_identifier(it))).map(|&it| it.to_owned())
    };
    spaced.replace('\\', "").split('|').filter_map(identifier).collect()
}

/// The identifiers that a command line searches files for.
pub(crate) fn searched_identifiers(line: &str) -> Vec<String> {
    let commands = commands(line);
    let mut found = Vec::new();
    for (position, command) in commands.iter().enumerate() {
        let is_fed_files = position > 0 && FEEDERS.contains(&commands[position - 1].words[0].as_str());
        if !command.is_filter || is_fed_files {
            found.extend(command.search_patterns().into_iter().flat_map(identifiers));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_identifiers_that_are_searched_for() {
        let cases = [
            ("grep -rn amount src", "amount"),
            (
                "cd app && LC_ALL=C /usr/bin/grep -rnw --include '*.py' -A 3 \"amount\" . 2>&1 | head -5",
                "amount",
            ),
            ("rg -t py '\\bamount\\b'; git grep -ne 'def total('", "amount total"),
            ("rg 'order\\.amount|Cart::total\\(' -g '!x'", "amount total"),
            ("grep 'one\\|two' a.c", "one two"),
            ("find . -name '*.go' | xargs -0 grep -l Serve", "Serve"),
            ("find . -exec grep -H Serve {} +", "Serve"),
            ("rg 'class\\s+Order'", "Order"),
            ("# where's it used; rg other\nrg amount &>found", "amount"),
            ("bash -lc 'rg amount'", "amount"),
            ("Get-ChildItem -Recurse src | Select-String -Pattern 'amount'; sls total *.py", "amount total"),
            ("ps aux | grep python", ""),
            ("echo 'grep amount'", ""),
            ("cat > a.sh <<E\ngrep amount\nE", ""),
            ("grep 'connection refused' log; rg 'a.*b'; rg --files src; grep '", ""),
        ];
        for (line, expected) in cases {
            assert_eq!(super::searched_identifiers(line).join(" "), expected, "{line}");
        }
    }
}
