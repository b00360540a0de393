//! Estimating tokens without a vocabulary. Tokenizers first split text into words, numbers, punctuation
//! and space, and most such pieces are then one token; so this splits likewise and charges by length.

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Letter,
    Digit,
    Space,
    Punctuation,
    /// Beyond ASCII.
    Other,
}

/// Longer runs are charged in parts, so that text can be cut within them.
const LONGEST_PIECE: usize = 48;

pub(crate) fn estimate(text: &str) -> u64 {
    pieces(text).map(|(_, cost)| cost).sum::<f64>().ceil() as u64
}

/// The longest start of `text` that has at most this many tokens.
pub(crate) fn prefix_within(text: &str, tokens: u64) -> &str {
    let spent = pieces(text).scan(0.0, |spent, (end, cost)| {
        *spent += cost;
        (*spent <= tokens as f64).then_some(end)
    });
    &text[..spent.last().unwrap_or(0)]
}

fn kind(byte: u8) -> Kind {
    match byte {
        b'a'..=b'z' | b'A'..=b'Z' => Kind::Letter,
        b'0'..=b'9' => Kind::Digit,
        b' ' | b'\t' | b'\r' | b'\n' => Kind::Space,
        0x80.. => Kind::Other,
        _ => Kind::Punctuation,
    }
}

/// Where each piece ends, and what it costs.
fn pieces(text: &str) -> impl Iterator<Item = (usize, f64)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end;
        let own = kind(*bytes.get(start)?);
        if own == Kind::Other {
            let character = text[start..].chars().next()?;
            end += character.len_utf8();
            return Some((end, [0.0, 0.0, 0.4, 0.95, 2.0][character.len_utf8()]));
        }
        let is_hump = |at: usize| bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase();
        let limit = bytes.len().min(start + LONGEST_PIECE);
        end = (start + 1..limit).find(|&at| kind(bytes[at]) != own || is_hump(at)).unwrap_or(limit);
        let (piece, next) = (&bytes[start..end], bytes.get(end).copied().map(kind));
        let (length, previous) = (piece.len() as f64, start.checked_sub(1).map(|at| kind(bytes[at])));
        let cost = match own {
            // Mixed case and a digit just before are the marks of hashes and base64.
            Kind::Letter if previous == Some(Kind::Digit) || is_jumble(piece) => (length / 1.7).max(1.0),
            Kind::Letter if piece.iter().all(u8::is_ascii_uppercase) => (length / 4.0).max(1.0),
            Kind::Letter => 1.0 + (length - 8.0).max(0.0) * if length > 20.0 { 0.35 } else { 0.12 },
            Kind::Digit => (length / 3.0).ceil(),
            // One space or mark joins the word after it, and a line end the marks before it.
            Kind::Space if piece == b" " => f64::from(next == Some(Kind::Digit)),
            Kind::Space => {
                let ends_line = piece.contains(&b'\n') && previous != Some(Kind::Punctuation);
                f64::from(ends_line) + f64::from(piece.ends_with(b"  ")) + (length / 24.0).floor()
            }
            _ if length == 1.0 && next == Some(Kind::Letter) && previous != Some(Kind::Space) => 0.3,
            // What follows it in a tool's name is often split.
            _ if piece == b"__" => 1.25,
            _ => 1.0 + (length - 3.0).max(0.0) * 0.3,
        };
        Some((end, cost))
    })
}

fn is_jumble(word: &[u8]) -> bool {
    word.get(1).is_some_and(u8::is_ascii_uppercase) && word.last().is_some_and(u8::is_ascii_lowercase)
}
