//! Gradle's scripts as statements with blocks. That much of Groovy and Kotlin is the same.

/// Walks over a script may recurse.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Word(String),
    /// A string as it is written, without its quotes.
    Text(String),
    Mark(char),
}

/// `dependencies { … }` or `api project(':core')`.
#[derive(Default)]
pub(super) struct Statement {
    pub(super) tokens: Vec<Token>,
    /// What is within its braces.
    pub(super) body: Vec<Statement>,
}

impl Token {
    pub(super) fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// A word or a string, either of which may name a configuration or a source set.
    pub(super) fn name(&self) -> Option<&str> {
        self.word().or(self.text())
    }
}

impl Statement {
    pub(super) fn head(&self) -> &str {
        self.tokens.first().and_then(Token::name).unwrap_or_default()
    }

    pub(super) fn has(&self, word: &str) -> bool {
        self.tokens.iter().any(|it| it.word() == Some(word))
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter_map(Token::text)
    }
}

/// None if its brackets do not pair.
pub(super) fn parse(text: &str) -> Option<Vec<Statement>> {
    Parser { rest: text }.block(0)
}

struct Parser<'t> {
    rest: &'t str,
}

impl Parser<'_> {
    fn block(&mut self, depth: usize) -> Option<Vec<Statement>> {
        let (mut statements, mut current, mut open) = (Vec::new(), Statement::default(), 0_u32);
        loop {
            let token = self.token();
            let may_end = match token {
                None | Some(Token::Mark('}')) => {
                    statements.extend((!current.tokens.is_empty()).then_some(current));
                    return (open == 0 && token.is_none() == (depth == 0)).then_some(statements);
                }
                Some(Token::Mark('{')) if depth >= MAX_DEPTH => return None,
                Some(Token::Mark('{')) => {
                    current.body.extend(self.block(depth + 1)?);
                    true
                }
                Some(Token::Mark('\n' | ';')) => {
                    !matches!(current.tokens.last(), Some(Token::Mark(',' | '=' | '+' | '.')))
                }
                Some(token) => {
                    match token {
                        Token::Mark('(' | '[') => open += 1,
                        Token::Mark(')' | ']') => open = open.checked_sub(1)?,
                        _ => {}
                    }
                    current.tokens.push(token);
                    false
                }
            };
            if may_end && open == 0 && !current.tokens.is_empty() && !self.is_continued() {
                statements.push(std::mem::take(&mut current));
            }
        }
    }

    fn is_continued(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.starts_with(['.', '{'])
    }

    fn token(&mut self) -> Option<Token> {
        loop {
            self.rest = self.rest.trim_start_matches(|it: char| it.is_whitespace() && it != '\n');
            if self.rest.starts_with("//") {
                self.rest = &self.rest[self.rest.find('\n')?..];
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.rest = comment.split_once("*/")?.1;
            } else {
                break;
            }
        }
        if let Some(quote) =
            ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|&it| self.rest.starts_with(it))
        {
            return Some(self.string(quote));
        }
        let end = self.rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(self.rest.len());
        if end > 0 {
            let (word, rest) = self.rest.split_at(end);
            self.rest = rest;
            return Some(Token::Word(word.to_owned()));
        }
        let mut letters = self.rest.chars();
        let mark = letters.next()?;
        // Only a regular expression between slashes has a backslash here.
        if mark == '\\' {
            letters.next();
        }
        self.rest = letters.as_str();
        Some(Token::Mark(mark))
    }

    /// One that is not closed ends with its line, as its quote may be part of a regular expression.
    fn string(&mut self, quote: &str) -> Token {
        let inner = &self.rest[quote.len()..];
        let (mut letters, mut braces) = (inner.char_indices(), 0_u32);
        let end = loop {
            let Some((at, letter)) = letters.next() else { break inner.len() };
            match letter {
                '\\' if quote.len() == 1 => _ = letters.next(),
                '\n' if quote.len() == 1 && braces == 0 => break at,
                '{' if braces > 0 || quote == "\"" && inner[..at].ends_with('$') => braces += 1,
                '}' if braces > 0 => braces -= 1,
                _ if braces == 0 && inner[at..].starts_with(quote) => break at,
                _ => {}
            }
        };
        // A raw string may end in quotes of its own.
        let end = end
            + inner[end..].bytes().take_while(|&it| it == b'"').count().saturating_sub(3)
                * usize::from(quote.len() == 3);
        self.rest = inner[end..].strip_prefix(quote).unwrap_or(&inner[end..]);
        Token::Text(inner[..end].to_owned())
    }
}
