//! Telling constructs apart by their shape, without knowing which words are types or macros.

use super::lower::Lowering;
use super::tokens::Class;

/// How many tokens a decision may look at, so that no input takes quadratic time.
pub(super) const HORIZON: usize = 300;

/// Whether a word is spelled as macros are: `EXPORT`, `__init`, `_In_`.
pub(super) fn looks_like_macro(word: &str) -> bool {
    word.starts_with("__")
        || word.starts_with('_') && word.ends_with('_')
        || word.len() > 1 && !word.bytes().any(|byte| byte.is_ascii_lowercase())
}

impl Lowering<'_> {
    pub(super) fn is_macro_like(&self, at: usize) -> bool {
        self.is_word(at) && looks_like_macro(self.token(at).text) && !matches!(self.mark(at + 1), "::" | "<")
    }

    pub(super) fn starts_name(&self, at: usize) -> bool {
        self.is_word(at) || self.mark(at) == "::" && self.is_word(at + 1)
    }

    /// Whether a keyword of a declaration's first part stands here.
    pub(super) fn is_specifier(&self, at: usize) -> bool {
        matches!(
            self.class(at),
            Class::Primitive | Class::Storage | Class::Qualifier | Class::Tag | Class::TypeOf
        )
    }

    pub(super) fn is_indirection(&self, at: usize) -> bool {
        matches!(self.mark(at), "*" | "&" | "&&")
    }

    pub(super) fn is_attribute(&self, at: usize) -> bool {
        self.class(at) == Class::Attribute || self.mark(at) == "[" && self.mark(at + 1) == "["
    }

    /// The position after the template arguments that start here, if they can be that. Where a
    /// comparison could stand instead, more is asked of them.
    pub(super) fn after_angles(&self, open: usize, may_compare: bool) -> Option<usize> {
        if !self.is_cpp || self.mark(open) != "<" {
            return None;
        }
        let (mut at, mut depth) = (open, 0);
        for _ in 0..HORIZON {
            match self.mark(at) {
                "<" if at == open || self.is_word(at - 1) || self.mark(at - 1).ends_with(['t', 'e']) => {
                    depth += 1
                }
                ">" if depth == 1 => {
                    let follows = matches!(
                        self.mark(at + 1),
                        "(" | "::" | "{" | ")" | "," | ";" | ">" | "&&" | "||" | "?" | "..."
                    ) || self.launch_end(at + 1).is_some();
                    let is_shift = self.mark(at + 1) == ">" && !self.in_angles;
                    return (!may_compare || follows && !is_shift || at + 1 == self.end).then_some(at + 1);
                }
                ">" => depth -= 1,
                "&&" if matches!(self.mark(at + 1), ">" | "," | "...") => {}
                "&&" | "||" | "?" | "=" if may_compare && depth == 1 && !self.in_angles => return None,
                ";" | "}" | ")" => return None,
                _ if at >= self.end => return None,
                _ => {}
            }
            at = self.after(at);
        }
        None
    }

    /// The position of the `>>>` that ends CUDA's `<<<blocks, threads>>>`, if that starts here.
    pub(super) fn launch_end(&self, open: usize) -> Option<usize> {
        if self.mark(open) != "<<" || self.mark(open + 1) != "<" {
            return None;
        }
        let ends = |&at: &usize| (at..at + 3).all(|it| self.mark(it) == ">") && self.mark(at + 3) == "(";
        std::iter::successors(Some(open + 2), |&at| Some(self.after(at))).take(HORIZON).find(ends)
    }

    /// The position after the `::` that makes the word here a qualifier, if one does.
    pub(super) fn after_qualifier(&self, at: usize) -> Option<usize> {
        let colons = self.after_angles(at + 1, false).unwrap_or(at + 1);
        let is_apart = || self.token(colons - 1).end() != self.token(colons).start && self.is_macro_word(at);
        (self.is_word(at) && self.mark(colons) == "::" && !is_apart())
            .then(|| colons + 1 + usize::from(self.mark(colons + 1) == "template"))
    }

    fn is_macro_word(&self, at: usize) -> bool {
        looks_like_macro(self.token(at).text)
    }

    /// The position of the last part of the name that starts here.
    pub(super) fn last_part(&self, at: usize) -> usize {
        let first = at + usize::from(self.mark(at) == "::");
        std::iter::successors(Some(first), |&at| self.after_qualifier(at))
            .take(HORIZON)
            .last()
            .unwrap_or(first)
    }

    /// The position after the name that starts here, with its qualifiers and template arguments.
    pub(super) fn after_name(&self, at: usize) -> usize {
        let last = self.last_part(at);
        if self.is_word(last) { self.after_angles(last + 1, false).unwrap_or(last + 1) } else { last }
    }

    /// The position after any `*`, `&` and `const` here.
    fn after_indirections(&self, at: usize) -> usize {
        let is_part = |&at: &usize| self.is_indirection(at) || self.class(at) == Class::Qualifier;
        at + (at..at + HORIZON).take_while(is_part).count()
    }

    /// Whether the parentheses here hold a declarator, as in `(*handler)(int)` and `(name)(int)`.
    pub(super) fn is_nested_declarator(&self, open: usize) -> bool {
        let first = open + 1 + usize::from(self.is_macro_like(open + 1) && self.mark(open + 2) != ")");
        let is_pointer =
            self.is_indirection(first) || self.mark(first) == "^" || self.mark(self.last_part(first)) == "*";
        let is_name = self.is_word(first) && self.mark(first + 1) == ")";
        let after = self.after(open);
        let is_wrapped =
            self.is_macro_like(after) && self.mark(after + 1) == "(" && self.mark(after + 2) == "(";
        self.mark(open) == "("
            && match self.mark(after) {
                "(" => is_pointer || is_name,
                "[" => is_pointer,
                _ => is_pointer && is_wrapped && (first == open + 1 || self.starts_parameter(after + 3)),
            }
    }

    fn starts_parameter(&self, at: usize) -> bool {
        self.is_specifier(at) || self.is_word(at) && (self.is_word(at + 1) || self.is_indirection(at + 1))
    }

    /// Whether the parentheses here hold parameters rather than arguments; none if they hold only names.
    pub(super) fn holds_parameters(&self, open: usize) -> Option<bool> {
        let (mut at, close) = (open + 1, self.token(open).partner as usize);
        if at == close {
            return Some(true);
        }
        for _ in 0..HORIZON {
            if self.is_specifier(at) || self.is_attribute(at) || self.mark(at) == "..." {
                return Some(
                    self.class(at) != Class::Primitive
                        || self.mark(at + 1) != "("
                        || self.is_indirection(at + 2),
                );
            }
            if !self.starts_name(at) {
                return Some(false);
            }
            let name_end = self.after_name(at);
            let next = self.after_indirections(name_end);
            let is_bare = next == name_end;
            match self.mark(next) {
                "," if is_bare => at = next + 1,
                ")" if is_bare => return None,
                "," | ")" | "..." | "=" => return Some(true),
                "(" => return Some(self.is_nested_declarator(next)),
                _ if self.is_word(next) && !is_bare => {
                    // `a * b` is a product where its spaces are even and `a` is not spelled as a type.
                    let is_spaced = |at: usize| self.token(at).end() != self.token(at + 1).start;
                    let is_even = is_spaced(name_end - 1) == is_spaced(next - 1);
                    return if is_even && next == name_end + 1 { None } else { Some(true) };
                }
                _ => return Some(self.is_word(next) || self.is_specifier(next)),
            }
        }
        None
    }

    /// Whether the name here is the one being declared, rather than a type or a macro before it.
    /// `has_type` says that a sure type has been read, and `has_word` that at least a doubtful one has.
    pub(super) fn is_declared_name(&self, at: usize, has_type: bool, has_word: bool) -> bool {
        let next = self.after_name(at);
        if !self.is_word(self.last_part(at)) {
            return true;
        }
        match self.mark(next) {
            "(" if self.is_nested_declarator(next) => false,
            "(" => {
                let after = self.after(next);
                let goes_on = self.is_word(after)
                    || self.is_indirection(after)
                    || self.is_specifier(after) && (self.mark(after) != "const" || !has_word);
                let is_attribute = match self.holds_parameters(next) {
                    Some(true) => !has_word && self.mark(next + 1) != ")" || self.is_plain_call(after),
                    _ => !has_type || !self.is_specifier(after) || !self.token(after).starts_line,
                };
                !(self.is_macro_like(at) && goes_on && is_attribute && !self.is_own_class(at))
            }
            _ if self.is_word(next) => {
                let is_call = self.mark(next + 1) == "(";
                let is_wrapper =
                    is_call && self.mark(next + 2) == "(" && self.after(next + 2) + 1 == self.after(next + 1);
                let is_annotation = is_call && self.holds_parameters(next + 1) != Some(true);
                let after = if is_call { self.after(next + 1) } else { next + 1 };
                let ends = matches!(self.mark(after), ";" | "," | "=" | ")" | "[")
                    || after >= self.end
                    || self.is_macro_like(after)
                    || is_annotation && self.mark(after) == "{" && has_type;
                // `local u32 TABLE[]` and `local size_t LIMIT` have a macro before the type, not after the name.
                let is_type = !is_call && (self.mark(after) == "[" || self.token(at).text.ends_with("_t"));
                self.is_macro_like(next)
                    && ends
                    && !is_type
                    && (has_type || has_word && is_annotation)
                    && (is_wrapper
                        || is_call == is_annotation && (!self.is_macro_like(at) || has_type && is_call))
            }
            _ if self.is_indirection(next) || self.is_specifier(next) => false,
            "~" | "operator" | "::" | "template" => false,
            "..." => false,
            _ if self.class(next) == Class::Attribute && !has_type => {
                has_word && !self.is_macro_like(at) && !self.is_word(self.after(next + 1))
            }
            _ => has_word,
        }
    }

    /// Whether an ordinary word with parameters starts here, on the line of what precedes it.
    fn is_plain_call(&self, at: usize) -> bool {
        self.is_word(at) && !self.is_macro_like(at) && self.mark(at + 1) == "(" && !self.token(at).starts_line
    }

    /// Whether the word is the name of the class whose body this is.
    pub(super) fn is_own_class(&self, at: usize) -> bool {
        self.own_class().is_some_and(|class| &self.out.facts()[self.out[class].name] == self.token(at).text)
    }

    /// Whether the statement here is a declaration. One in a condition must have a value.
    pub(super) fn is_declaration(&mut self, is_condition: bool) -> bool {
        let at = self.at;
        if self.is_specifier(at) {
            let is_cast = self.class(at) == Class::Primitive && self.mark(at + 1) == "(" && is_condition;
            return !is_cast;
        }
        if !self.starts_name(at) || self.is_variable(at) && !self.is_word(at + 1) && self.mark(at + 1) != "::"
        {
            return false;
        }
        let mut name_end = self.after_name(at);
        if self.mark(name_end) == "(" {
            if self.is_nested_declarator(name_end) {
                return self.is_indirection(name_end + 1) && self.mark(name_end + 3) == ")";
            }
            name_end = self.after(name_end);
            let name = self.after_indirections(name_end);
            let is_named = self.is_word(name) && matches!(self.mark(name + 1), ";" | "=" | ",")
                || self.is_specifier(name_end);
            return self.is_macro_like(at)
                && !is_condition
                && is_named
                && !self.token(name_end).starts_line
                && !self.is_variable(name);
        }
        let name = self.after_indirections(name_end);
        if name == name_end {
            // A macro may be a statement of its own, with no semicolon.
            let is_apart = self.is_macro_like(at) && self.token(name).starts_line;
            return (self.is_word(name) || self.is_specifier(name)) && !is_apart;
        }
        match self.mark(name + 1) {
            _ if !self.is_word(name) => self.is_nested_declarator(name) && !is_condition,
            "=" | "{" | ":" => true,
            ";" | "," | "[" | "(" => {
                !is_condition && self.macro_body.is_none_or(|_| self.mark(name + 1) != "(")
            }
            _ => self.is_word(name + 1) || self.class(name + 1) == Class::Attribute,
        }
    }

    /// Whether what starts here, and lasts until a comma or a closing bracket, can only be a type.
    pub(super) fn is_type(&self, at: usize) -> bool {
        if self.is_specifier(at) {
            let is_cast =
                matches!(self.mark(at + 1), "(" | "{") && !self.is_indirection(at + 2) && !self.in_angles;
            return !(self.class(at) == Class::Primitive && is_cast) && self.mark(at) != "__extension__";
        }
        if !self.starts_name(at) {
            return false;
        }
        let mut name_end = self.after_name(at);
        if self.is_specifier(name_end) {
            return true;
        }
        if self.is_word(name_end) && self.is_indirection(name_end + 1) {
            name_end += 1;
        }
        let end = self.after_indirections(name_end);
        let is_function = self.mark(end) == "(" && self.mark(end + 1) == "*" && self.mark(end + 2) == ")";
        is_function
            || end > name_end && (matches!(self.mark(end), "," | ")" | ">" | "...") || end == self.end)
    }

    /// Whether the parentheses here hold the type of a cast.
    pub(super) fn is_cast(&mut self) -> bool {
        let (first, after) = (self.at + 1, self.after(self.at));
        if self.is_type(first) {
            return true;
        }
        let has_operand =
            matches!(self.class(after), Class::Word | Class::Number | Class::Text | Class::Character)
                || matches!(self.mark(after), "{" | "~" | "!" | "sizeof" | "this" | "new" | "nullptr")
                || self.mark(after) == "(" && self.mark(after + 1) != ")";
        has_operand
            && self.starts_name(first)
            && self.after_name(first) + 1 == after
            && !self.is_variable(first)
    }

    /// Whether the braces here hold statements rather than values.
    pub(super) fn holds_statements(&self, open: usize) -> bool {
        let close = self.token(open).partner as usize;
        let first = std::iter::successors(Some(open + 1), |&at| Some(self.after(at))).take(16);
        self.mark(close - 1) == ";"
            || first.take_while(|&at| at < close).any(|at| self.mark(at) == ";")
            || matches!(self.mark(open + 1), "if" | "for" | "while" | "switch" | "try")
    }
}
