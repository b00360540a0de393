//! The syntax that `go.mod` and `go.work` share: <https://go.dev/ref/mod#go-mod-file-grammar>.

/// The directives that say where packages are.
#[derive(Default)]
pub(super) struct Manifest {
    pub(super) module: String,
    pub(super) requirements: Vec<Requirement>,
    pub(super) replacements: Vec<Replacement>,
    pub(super) uses: Vec<String>,
}

pub(super) struct Requirement {
    pub(super) module: String,
    pub(super) version: String,
}

pub(super) struct Replacement {
    pub(super) module: String,
    /// None if every version is replaced.
    pub(super) version: Option<String>,
    /// A folder, or the path of another module.
    pub(super) target: String,
    /// None if the target is a folder.
    pub(super) target_version: Option<String>,
}

impl Manifest {
    /// The error is a few words for the user.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let (mut manifest, mut block) = (Self::default(), None);
        for (index, line) in text.lines().enumerate() {
            let words: Vec<&str> = block.into_iter().chain(words(line)).collect();
            match words[..] {
                [] | [_, "(", ")"] => {}
                [_] if block.is_some() => {}
                [verb, "("] => block = Some(verb),
                [_, ")"] => block = None,
                _ => manifest.add(&words).ok_or_else(|| format!("line {} is not valid", index + 1))?,
            }
        }
        block.map_or(Ok(manifest), |verb| Err(format!("`{verb} (` is never closed")))
    }

    fn add(&mut self, directive: &[&str]) -> Option<()> {
        match *directive {
            ["module", module] => self.module = module.to_owned(),
            ["use", folder] => self.uses.push(folder.to_owned()),
            ["require", module, version] => {
                self.requirements
                    .push(Requirement { module: module.to_owned(), version: version.to_owned() });
            }
            ["replace", module, ref rest @ ..] => {
                let (version, target) = match *rest {
                    ["=>", ref target @ ..] => (None, target),
                    [version, "=>", ref target @ ..] => (Some(version.to_owned()), target),
                    _ => return None,
                };
                self.replacements.push(Replacement {
                    module: module.to_owned(),
                    version,
                    target: (*target.first()?).to_owned(),
                    target_version: target.get(1).map(|&it| it.to_owned()),
                });
            }
            ["go" | "toolchain" | "godebug" | "exclude" | "retract" | "tool" | "ignore", ..] => {}
            _ => return None,
        }
        Some(())
    }
}

/// The words of a line before its comment, without their quotes.
fn words(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        line = line.trim_start();
        let (word, rest) = match line.chars().next().filter(|_| !line.starts_with("//"))? {
            quote @ ('"' | '`') => line[1..].split_once(quote).unwrap_or((line, "")),
            '(' | ')' => line.split_at(1),
            _ => {
                let end = line.find(|it: char| it.is_whitespace() || it == '(' || it == ')');
                line.split_at(end.into_iter().chain(line.find("//")).min().unwrap_or(line.len()))
            }
        };
        line = rest;
        Some(word)
    })
}
