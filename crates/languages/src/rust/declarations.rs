//! Reading no more of an installed file than its declarations. Parsing is what a dependency costs, and
//! no signature in Rust depends on a body.

use super::lexer::{self, Lexeme, Token, tokens};

/// The text with spaces for the bodies of functions, for tests and for plain comments, and with each doc
/// comment on one line. Every offset stays as it is.
pub(super) fn only(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let (mut tokens, mut previous) = (tokens(text), None::<Token<'_>>);
    // The depth of the header whose body is still to come.
    let (mut depth, mut header) = (0, None);
    while let Some(token) = tokens.next() {
        match token.kind {
            Lexeme::Comment if !token.is_doc() => bytes[token.start..token.end()].fill(b' '),
            Lexeme::Comment => {
                if let Some(line) =
                    previous.filter(|it| it.text.starts_with("///") && token.text.starts_with("///"))
                {
                    bytes[line.end()..token.start].fill(b' ');
                }
            }
            Lexeme::Open if token.text == "{" && header == Some(depth) => {
                let Some(end) = closer(&mut tokens) else { break };
                bytes[token.end()..end].fill(b' ');
                header = None;
            }
            Lexeme::Open => depth += 1,
            Lexeme::Close => {
                depth -= 1;
                header = header.filter(|&it| it <= depth);
            }
            Lexeme::Word
                if previous
                    .is_some_and(|it| it.text == "fn" || it.text == "mod" && token.text == "tests") =>
            {
                header = Some(depth);
            }
            _ if token.text == ";" && header == Some(depth) => header = None,
            _ => {}
        }
        previous = Some(token);
    }
    String::from_utf8(bytes).unwrap_or_else(|_| text.to_owned())
}

/// Where the bracket that is open closes.
fn closer<'t>(tokens: &mut impl Iterator<Item = Token<'t>>) -> Option<usize> {
    let mut depth = 1;
    let closes = |token: &Token<'_>| {
        depth += i32::from(token.kind == Lexeme::Open) - i32::from(token.kind == Lexeme::Close);
        depth == 0
    };
    tokens.find(closes).map(|it| it.start)
}

/// Whether a line of the text starts an impl whose trait or type is called `name`. Type arguments do not count.
pub(super) fn has_impl(text: &str, name: &str) -> bool {
    let starts_line = |&at: &usize| {
        let before = text[..at].trim_end_matches([' ', '\t']).trim_end_matches("unsafe");
        let before = before.trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with(['\n', '{', '}', ']', '(', ';'])
    };
    memchr::memmem::find_iter(text.as_bytes(), "impl").filter(starts_line).any(|at| {
        let (mut header, mut angles) = (tokens(&text[at..]), 0);
        header.next().is_some_and(|it| it.text == "impl")
            && header.take_while(|it| !matches!(it.text, "{" | "where" | "impl")).any(|it| {
                angles += lexer::angles(it.text);
                angles == 0 && it.text == name
            })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bodies_go_and_offsets_stay() {
        let text = "trait T { fn a(x: [u8; 1]); }\nstruct S { f: fn() } // é\nfn b() -> u8 { \"}\"; 1 }";
        let kept = "trait T { fn a(x: [u8; 1]); }\nstruct S { f: fn() }      \nfn b() -> u8 {        }";
        assert_eq!(only(text), kept);
    }

    #[test]
    fn an_impl_is_found_by_its_trait_and_its_type() {
        let text = "/// impl Doc {}\nunsafe impl<T: Fn() -> Bound> From<Vec<Other>> for\n a::Cell<T> where T: Late {}";
        let found = ["Doc", "Bound", "From", "Other", "Cell", "Late"].map(|it| has_impl(text, it));
        assert_eq!(found, [false, false, true, false, true, false]);
    }
}
