//! The Markdown of an MDX page: which parts are its module, and which are shown as they stand.

use super::markup::Scanner;

impl Scanner<'_> {
    /// Reads a page. Outside code blocks and code spans, its tags and braces are as in JSX.
    pub(super) fn markdown(&mut self) {
        if self.eat("---\n") {
            self.take_until("\n---");
        }
        let mut starts_block = true;
        while !self.rest().is_empty() {
            let line = self.rest().lines().next().unwrap_or_default();
            if let Some(fence) = fence(line) {
                self.code_block(fence);
            } else if starts_block && (line.starts_with("import ") || line.starts_with("export ")) {
                self.statements();
            } else {
                self.prose();
            }
            starts_block = line.trim().is_empty()
                || line.starts_with('#')
                || self.text[..self.position].ends_with("\n\n");
        }
    }

    fn code_block(&mut self, opening: &str) {
        self.take_until("\n");
        while !self.rest().is_empty() {
            let line = self.text[self.take_until("\n")].trim_start_matches([' ', '\t', '>']).trim_end();
            if line.starts_with(opening) && fence(line) == Some(line) {
                return;
            }
        }
    }

    /// They end with the first empty line outside any bracket and template string.
    fn statements(&mut self) {
        let (start, mut depth, mut is_quoted) = (self.position, 0_i32, false);
        while !self.rest().is_empty() {
            let line = &self.text[self.take_until("\n")];
            if line.trim().is_empty() && depth <= 0 && !is_quoted {
                break;
            }
            for byte in line.bytes() {
                is_quoted ^= byte == b'`';
                if !is_quoted {
                    depth += i32::from(b"({[".contains(&byte)) - i32::from(b")}]".contains(&byte));
                }
            }
        }
        let length = self.text[start..self.position].trim_end().len();
        self.found.scripts.push(start..start + length);
    }

    /// Reads to the end of the line, or of the last tag or expression that starts in it.
    fn prose(&mut self) {
        loop {
            self.take_while(|it| !"<{`\\\n".contains(it));
            if self.rest().is_empty() || self.eat("\n") {
                return;
            } else if self.eat("\\") {
                _ = self.eat("<") || self.eat("{") || self.eat("`") || self.eat("\\");
            } else if self.rest().starts_with('`') {
                let ticks = &self.text[self.take_while(|it| it == '`')];
                let near = &self.rest()[..self.rest().floor_char_boundary(LONGEST_CODE_SPAN)];
                let span = near.find(ticks).filter(|&length| !near[..length].contains("\n\n"));
                self.position += span.map_or(0, |length| length + ticks.len());
            } else {
                self.item();
            }
        }
    }
}

const LONGEST_CODE_SPAN: usize = 2000;

/// The backticks or tildes with which a line opens or closes a code block, also in a list or a quotation.
fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(|it: char| it.is_ascii_digit() || " \t>-*.".contains(it));
    let mark = line.chars().next().filter(|it| matches!(it, '`' | '~'))?;
    let (fence, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (fence.len() >= 3 && !rest.contains(fence)).then_some(fence)
}
