//! Components: <https://laravel.com/docs/blade#components>. `<x-forms.price-tag :order="$order">` is the class
//! `App\View\Components\Forms\PriceTag`, or else the template `components.forms.price-tag`.

use crowfly_facts::{ExprId, LinkKind, Namespaces, Role, Span};
use heck::{ToLowerCamelCase, ToUpperCamelCase};

use super::DIRECTIVE;
use super::translate::Translator;
use crate::php::Expression;
use crate::php::lowering::Lowering;

const CLASSES: &str = "App.View.Components";

fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || "-_.:$".contains(letter)
}

impl Translator<'_> {
    /// Translates the tag whose name starts at `start`, as far as its bound attributes go. Gives the name's end.
    pub(super) fn component(&mut self, start: usize) -> usize {
        let end = self.end_of(start, is_name_part);
        let is_slot = self.text[start..end].split(':').next() == Some("slot");
        self.emit(&format!("{DIRECTIVE}{}('", if is_slot { "other" } else { "tag" }));
        self.copy(start..end);
        self.emit("', [");
        let mut position = end;
        while let Some(next) = self.attribute(position) {
            position = next;
        }
        self.emit("]);");
        end
    }

    /// Gives the end of the attribute after `position`. None at the end of the tag.
    fn attribute(&mut self, position: usize) -> Option<usize> {
        let start = self.end_of(position, char::is_whitespace);
        let end = self.end_of(start, |it| is_name_part(it) || it == '@');
        let (name, rest) = (&self.text[start..end], &self.text[end..]);
        if let Some(variable) = name.strip_prefix(":$") {
            self.emit(&format!("'{}' => ", variable.to_lower_camel_case()));
            self.fragment("", start + 1..end, ",");
            return Some(end);
        }
        let Some(quote) = ["=\"", "='"].into_iter().find(|it| rest.starts_with(it)) else {
            return match rest.as_bytes() {
                [b'{', b'{', ..] => self.find(end, "}}").map(|it| it + 2),
                [b'(', ..] => self.closing_parenthesis(end).map(|it| it + 1),
                _ => (end > start).then_some(end),
            };
        };
        let value = end + 2..self.find(end + 2, &quote[1..])?;
        match name.strip_prefix(':').filter(|it| !it.starts_with(':')) {
            Some(bound) => {
                self.emit(&format!("'{}' => ", bound.to_lower_camel_case()));
                self.fragment("(", value.clone(), "),");
            }
            None => self.emit(&format!("'{}' => '',", name.to_lower_camel_case())),
        }
        Some(value.end + 1)
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn component(&mut self, name: &'a Expression<'a>, attributes: ExprId) {
        let Some((written, span)) = self.quoted(name) else { return };
        let path = written.rsplit("::").next().unwrap_or(written);
        let (folders, last) = path.rsplit_once('.').unwrap_or(("", path));
        let token = Span::new(span.end - last.len() as u32, span.end);
        // A component with parts has a folder of its own.
        for (ending, word) in [("", last), (".index", "index"), (&format!(".{last}"), last)] {
            let name = format!("components.{path}{ending}");
            let template = self.out.link(LinkKind::Template, &name);
            self.out.offer(LinkKind::Context, &name, attributes);
            match word == last {
                true => self.out.refer_if_found(last, token.start, Role::Call, template),
                false => {
                    self.out.refer_implicitly(word, Span::new(span.start - 1, span.start), template, None)
                }
            }
        }
        let folders =
            folders.split('.').filter(|it| !it.is_empty()).map(|it| format!(".{}", it.to_upper_camel_case()));
        let (namespace, class) =
            (self.out.module(&[CLASSES.to_owned(), folders.collect()].concat()), last.to_upper_camel_case());
        let lookup = self.out.member(namespace, &class, Namespaces::TYPE);
        self.out.refer_implicitly(&class, Span::new(span.start - 2, span.start - 1), lookup, None);
    }
}
