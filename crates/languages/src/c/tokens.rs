//! Cutting text into tokens.

use crowfly_facts::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    /// An identifier.
    Word,
    /// A keyword that names a type, or part of one: `unsigned`.
    Primitive,
    /// A keyword about a declaration as a whole: `static`.
    Storage,
    /// A keyword that qualifies a type: `const`.
    Qualifier,
    /// `struct`, `union`, `enum` or `class`.
    Tag,
    /// A keyword whose parentheses say nothing about types: `__attribute__`.
    Attribute,
    /// `typeof` or `decltype`.
    TypeOf,
    /// Any other keyword.
    Keyword,
    Number,
    Text,
    Character,
    /// Punctuation. `>>` is two of these, because it may close two lists.
    Mark,
    /// What lies past the last token.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub(super) text: &'t str,
    pub(super) start: u32,
    /// For an opening bracket, the position at which its contents end. For a closing one, that of its opener.
    pub(super) partner: u32,
    pub(super) class: Class,
    pub(super) starts_line: bool,
    /// It has become a definition or a reference.
    pub(super) is_recorded: bool,
}

impl Token<'_> {
    pub(super) const END: Self = Self {
        text: "",
        start: 0,
        partner: u32::MAX,
        class: Class::End,
        starts_line: true,
        is_recorded: false,
    };

    pub(super) fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }
}

/// Reads the tokens of part of a text. Keywords come out as words; see [`classify`].
pub(super) struct Lexer<'t> {
    text: &'t str,
    at: usize,
    starts_line: bool,
    pub(super) comments: Vec<Span>,
}

impl<'t> Lexer<'t> {
    pub(super) fn new(text: &'t str, part: Span) -> Self {
        Self {
            text: &text[..part.end as usize],
            at: part.start as usize,
            starts_line: true,
            comments: Vec::new(),
        }
    }

    /// The next token, unless the line ends first. A backslash continues a line.
    pub(super) fn next_in_line(&mut self) -> Option<Token<'t>> {
        self.skip_space();
        if self.starts_line { None } else { self.next() }
    }

    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The length of the backslash and line break that come next, if they do.
    fn continuation(&self) -> Option<usize> {
        match (self.byte(0), self.byte(1), self.byte(2)) {
            (b'\\', b'\n', _) => Some(2),
            (b'\\', b'\r', b'\n') => Some(3),
            _ => None,
        }
    }

    fn skip_space(&mut self) {
        while self.at < self.text.len() {
            let start = self.at;
            match (self.byte(0), self.byte(1)) {
                (b'\n', _) => (self.at, self.starts_line) = (start + 1, true),
                (0..=b' ', _) => self.at += 1,
                (b'\\', _) => self.at += self.continuation().unwrap_or(1),
                (b'/', b'*') => {
                    let length = memchr::memmem::find(&self.rest()[2..], b"*/");
                    self.at = length.map_or(self.text.len(), |length| start + length + 4);
                    self.comments.push((start..self.at).into());
                }
                (b'/', b'/') => {
                    while self.at < self.text.len() && self.byte(0) != b'\n' {
                        self.at += self.continuation().unwrap_or(1);
                    }
                    self.comments.push((start..start + self.text[start..self.at].trim_end().len()).into());
                }
                _ => return,
            }
        }
    }

    fn word(&mut self) -> Class {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| is_word_byte(byte)).count();
        match (self.byte(0), &self.text[start..self.at]) {
            (b'"', "R" | "LR" | "uR" | "UR" | "u8R") => self.raw_text(),
            (b'"' | b'\'', "L" | "u" | "U" | "u8") => self.quoted(),
            _ => Class::Word,
        }
    }

    fn raw_text(&mut self) -> Class {
        let Some(open) = self.rest().iter().take(18).position(|&byte| byte == b'(') else {
            return self.quoted();
        };
        let closer = [b")", &self.rest()[1..open], b"\""].concat();
        self.at += memchr::memmem::find(self.rest(), &closer).map_or(open, |found| found + closer.len());
        Class::Text
    }

    /// An unclosed quote, as in the prose of an `#error`, ends with its line.
    fn quoted(&mut self) -> Class {
        let quote = self.byte(0);
        self.at += 1;
        while self.at < self.text.len() && self.byte(0) != b'\n' && self.byte(0) != quote {
            self.at += if self.byte(0) == b'\\' { self.continuation().unwrap_or(2) } else { 1 };
        }
        self.at = self.text.len().min(self.at + usize::from(self.byte(0) == quote));
        if quote == b'"' { Class::Text } else { Class::Character }
    }

    fn number(&mut self) -> Class {
        loop {
            match (self.byte(0), self.byte(1)) {
                (b'e' | b'E' | b'p' | b'P', b'+' | b'-')
                | (b'\'', b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F') => {
                    self.at += 2;
                }
                (byte, _) if is_word_byte(byte) || byte == b'.' => self.at += 1,
                _ => return Class::Number,
            }
        }
    }

    fn mark(&mut self) -> Class {
        self.at += match (self.byte(0), self.byte(1), self.byte(2)) {
            (b'.', b'.', b'.') | (b'<', b'<', b'=') | (b'<', b'=', b'>') | (b'-', b'>', b'*') => 3,
            (b'-', b'>', _) | (b'.', b'*', _) => 2,
            (first @ (b':' | b'+' | b'-' | b'&' | b'|' | b'<' | b'#'), second, _) if first == second => 2,
            (b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', _) => 2,
            _ => 1,
        };
        Class::Mark
    }
}

impl<'t> Iterator for Lexer<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        self.skip_space();
        let start = self.at;
        let class = match *self.rest().first()? {
            b'0'..=b'9' => self.number(),
            b'.' if self.byte(1).is_ascii_digit() => self.number(),
            b'"' | b'\'' => self.quoted(),
            byte if is_word_byte(byte) => self.word(),
            _ => self.mark(),
        };
        let starts_line = std::mem::take(&mut self.starts_line);
        Some(Token {
            text: &self.text[start..self.at],
            start: start as u32,
            class,
            starts_line,
            ..Token::END
        })
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// Tells keywords from identifiers.
pub(super) fn classify(tokens: &mut [Token<'_>], is_cpp: bool) {
    for token in tokens.iter_mut().filter(|it| it.class == Class::Word) {
        token.class = c_keyword(token.text)
            .or_else(|| cpp_keyword(token.text).filter(|_| is_cpp))
            .unwrap_or(Class::Word);
    }
}

fn c_keyword(word: &str) -> Option<Class> {
    Some(match word {
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned" | "_Bool"
        | "_Complex" | "__int128" | "__signed__" | "auto" | "__auto_type" => Class::Primitive,
        "static" | "extern" | "typedef" | "inline" | "register" | "_Noreturn" | "_Thread_local"
        | "__thread" | "__inline" | "__inline__" | "__forceinline" | "__extension__" => Class::Storage,
        "const" | "volatile" | "restrict" | "__restrict" | "__restrict__" | "__volatile__" | "__const" => {
            Class::Qualifier
        }
        "struct" | "union" | "enum" => Class::Tag,
        "__attribute__" | "__attribute" | "__declspec" | "alignas" | "_Alignas" | "_Pragma" | "__pragma"
        | "asm" | "__asm" | "__asm__" => Class::Attribute,
        "typeof" | "__typeof" | "__typeof__" | "typeof_unqual" | "_Atomic" => Class::TypeOf,
        "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "break" | "continue"
        | "return" | "goto" | "sizeof" | "alignof" | "_Alignof" | "__alignof__" | "_Static_assert"
        | "_Generic" => Class::Keyword,
        _ => return None,
    })
}

fn cpp_keyword(word: &str) -> Option<Class> {
    Some(match word {
        "bool" => Class::Primitive,
        "virtual" | "explicit" | "friend" | "mutable" | "constexpr" | "consteval" | "constinit"
        | "thread_local" => Class::Storage,
        "typename" => Class::Qualifier,
        "class" => Class::Tag,
        "decltype" => Class::TypeOf,
        "namespace" | "using" | "template" | "public" | "private" | "protected" | "operator" | "new"
        | "delete" | "this" | "true" | "false" | "nullptr" | "try" | "catch" | "throw" | "noexcept"
        | "static_cast" | "dynamic_cast" | "const_cast" | "reinterpret_cast" | "typeid" | "static_assert"
        | "requires" | "concept" | "co_await" | "co_return" | "co_yield" | "and" | "or" | "not" | "xor" => {
            Class::Keyword
        }
        _ => return None,
    })
}
