//! Takes out of SQL what the dialects and drivers disagree on, and leaves every name where it stands.
//!
//! ```text
//! SELECT [a], 'it\'s' FROM t_${n} WHERE b = %(b)s -- why
//! SELECT `a`, '     ' FROM ?      WHERE b = ?
//! ```
//!
//! The result is one line, in which every `;` ends a statement.

use std::ops::Range;

use memchr::memmem;

/// No placeholder, bracketed name or dollar tag is longer.
const MAX_MARK: usize = 256;

pub(super) struct Plain {
    pub(super) text: String,
    pub(super) comments: Vec<Range<usize>>,
}

struct Scanner<'t> {
    source: &'t [u8],
    plain: Vec<u8>,
    comments: Vec<Range<usize>>,
    /// Backticks show MySQL, whose strings have backslash escapes.
    is_mysql: bool,
    /// The closing tag of the dollar quotes that are being read as a function's body.
    closing_tag: Option<Range<usize>>,
}

pub(super) fn plain(text: &str) -> Plain {
    let source = text.as_bytes();
    let is_mysql = memchr::memchr(b'`', source).is_some();
    let mut scanner =
        Scanner { source, plain: source.to_vec(), comments: Vec::new(), is_mysql, closing_tag: None };
    let mut at = 0;
    while at < source.len() {
        at = scanner.step(at);
    }
    scanner.plain.iter_mut().filter(|it| it.is_ascii_control()).for_each(|it| *it = b' ');
    Plain { text: String::from_utf8(scanner.plain).unwrap_or_default(), comments: scanner.comments }
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl<'t> Scanner<'t> {
    /// Reads what starts at a byte, and gives the byte after it.
    fn step(&mut self, at: usize) -> usize {
        if let Some(tag) = self.closing_tag.take_if(|it| it.start <= at) {
            return self.replace(at..tag.end.max(at + 1), b';');
        }
        let follows_word = at > 0 && is_word_byte(self.source[at - 1]);
        match self.rest(at) {
            [b'-', b'-', ..] => self.comment(at, b"\n"),
            [b'/', b'*', ..] => self.comment(at, b"*/"),
            [b'#' | b'$', b'{', ..] | [b'{', ..] => self.placeholder(at, self.mark_end(at, b'}')),
            [b'#', next, ..] if self.is_mysql || next.is_ascii_whitespace() => self.comment(at, b"\n"),
            [b'\'', ..] => self.string(at),
            [b'"' | b'`', ..] => self.quoted_name(at),
            [b'[', next, ..] if !follows_word && next.is_ascii_alphabetic() => self.bracketed_name(at),
            [b':', b':', ..] => at + 2,
            [b'%', b'(', ..] => self.placeholder(at, self.word_end(self.mark_end(at, b')'))),
            [b':' | b'@' | b'%' | b'?', next, ..] if is_word_byte(*next) => {
                self.placeholder(at, self.word_end(at + 1))
            }
            [b'$', ..] if !follows_word => self.dollar(at),
            [b';', ..] => self.after_statement(at),
            [byte, ..] if is_word_byte(*byte) => self.word(at),
            _ => at + 1,
        }
    }

    /// The bytes from `at` to the end of the text, or of the function's body.
    fn rest(&self, at: usize) -> &'t [u8] {
        let end = self.closing_tag.as_ref().map_or(self.source.len(), |it| it.start);
        self.source.get(at..end).unwrap_or_default()
    }

    fn replace(&mut self, range: Range<usize>, first: u8) -> usize {
        self.plain[range.clone()].fill(b' ');
        self.plain[range.start] = first;
        range.end
    }

    fn word_end(&self, at: usize) -> usize {
        at + self.rest(at).iter().take_while(|&&it| is_word_byte(it)).count()
    }

    /// The byte after `closing`, or after `at` if that is not near.
    fn mark_end(&self, at: usize, closing: u8) -> usize {
        at + 1 + self.rest(at).iter().take(MAX_MARK).position(|&it| it == closing).unwrap_or(0)
    }

    fn comment(&mut self, at: usize, closing: &[u8]) -> usize {
        let rest = self.rest(at);
        let end = at + memmem::find(rest, closing).map_or(rest.len(), |it| it + closing.len());
        self.comments.push(at..end);
        self.replace(at..end, b' ')
    }

    /// A value that is put into a name, as in `t_${n}`, leaves all of that name unknown.
    fn placeholder(&mut self, at: usize, end: usize) -> usize {
        let joined = self.plain[..at].iter().rev().take_while(|&&it| is_word_byte(it)).count();
        self.replace(at - joined..self.word_end(end), b'?')
    }

    fn string(&mut self, at: usize) -> usize {
        let (rest, mut length) = (self.rest(at), 1);
        let has_escapes = self.is_mysql || at > 0 && self.source[at - 1].eq_ignore_ascii_case(&b'e');
        let end = loop {
            let Some(next) = rest.get(length..).and_then(|it| memchr::memchr2(b'\'', b'\\', it)) else {
                return self.replace(at..at + rest.len(), b' ');
            };
            length += next;
            length += match &rest[length..] {
                [b'\\', b'\'', next, ..] if is_word_byte(*next) => 2,
                [b'\\', ..] => 1 + usize::from(has_escapes),
                [_, b'\'', ..] => 2,
                _ => break at + length,
            };
        };
        let before = self.plain[at.saturating_sub(MAX_MARK)..at].trim_ascii_end();
        let is_alias = before.last_chunk::<3>().is_some_and(|it| it.eq_ignore_ascii_case(b" as"));
        let keyword = before.strip_suffix(b"=").unwrap_or(before).trim_ascii_end().last_chunk::<8>();
        if keyword.is_some_and(|it| it.eq_ignore_ascii_case(b" comment")) {
            self.comments.push(at..end + 1);
        }
        if is_alias && self.word_end(at + 1) == end {
            (self.plain[at], self.plain[end]) = (b'`', b'`');
        } else {
            self.plain[at + 1..end].fill(b' ');
        }
        end + 1
    }

    fn quoted_name(&mut self, at: usize) -> usize {
        let (quote, rest) = (self.source[at], self.rest(at + 1));
        let Some(length) = memchr::memchr(quote, rest) else { return self.replace(at..at + 1, b' ') };
        let is_name = rest[..length].iter().all(|&it| is_word_byte(it) || b" -$".contains(&it));
        let end = at + length + 2;
        if is_name && !(self.is_mysql && quote == b'"') { end } else { self.replace(at..end, b'?') }
    }

    fn bracketed_name(&mut self, at: usize) -> usize {
        let end = self.mark_end(at, b']');
        if end == at + 1 || !self.source[at + 1..end - 1].iter().all(|&it| is_word_byte(it) || it == b' ') {
            return at + 1;
        }
        (self.plain[at], self.plain[end - 1]) = (b'`', b'`');
        end
    }

    /// `$1`, or PostgreSQL's `$tag$`. What those quote is mostly code, so it is read as statements.
    fn dollar(&mut self, at: usize) -> usize {
        let end = self.word_end(at + 1);
        if self.rest(end).first() != Some(&b'$') {
            return self.placeholder(at, end);
        }
        let tag = &self.source[at..=end];
        // Named tags are few in real text, and each costs a search.
        if self.closing_tag.is_none() && tag.len() < MAX_MARK {
            let length = memmem::find(self.rest(end + 1), tag);
            let start = length.map_or(self.source.len(), |it| end + 1 + it);
            self.closing_tag = Some(start..(start + tag.len()).min(self.source.len()));
        }
        self.replace(at..end + 1, b';')
    }

    /// The rows after `COPY … FROM stdin;` run up to a line `\.`.
    fn after_statement(&mut self, at: usize) -> usize {
        if !self.source[..at].last_chunk::<10>().is_some_and(|it| it.eq_ignore_ascii_case(b"from stdin")) {
            return at + 1;
        }
        let rest = self.rest(at);
        self.replace(at..at + memmem::find(rest, b"\n\\.").map_or(rest.len(), |it| it + 3), b';')
    }

    /// SQL Server ends a batch with a line `GO`.
    fn word(&mut self, at: usize) -> usize {
        let end = self.word_end(at);
        let ends_batch = self.source[at..end].eq_ignore_ascii_case(b"go")
            && self.source[..at].ends_with(b"\n")
            && matches!(self.rest(end), [] | [b'\r' | b'\n', ..]);
        if ends_batch { self.replace(at..end, b';') } else { end }
    }
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn names_stay_in_place() {
        let cases = [
            (r"SELECT [a], 'it\'s;' FROM t_${n} -- é;", r"SELECT `a`, '      ' FROM ?            "),
            ("a = %(b)s, :c, @d, $1, #{e}, f::int", "a = ?    , ? , ? , ? , ?   , f::int"),
            ("DO $$ a' $$ b\nGO\nc", "DO ;  a  ;  b ;  c"),
            ("COPY t FROM stdin;\nit's\n\\.\nb", "COPY t FROM stdin;         b"),
            ("a AS 'b', \"c\", \"d;\"", "a AS `b`, \"c\", ?   "),
        ];
        for (text, wanted) in cases {
            assert_eq!(plain(text).text, wanted);
        }
    }

    #[test]
    fn any_prefix_keeps_its_length() {
        let text = "$é$ '\\é' $é$ /* é */ \"é\" `é` [é] {é} %(é)s :é $x$ #é";
        for (end, _) in text.char_indices() {
            assert_eq!(plain(&text[..end]).text.len(), end);
        }
    }
}
