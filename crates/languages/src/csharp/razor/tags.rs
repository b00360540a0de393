//! Attributes: the parameters of components, Blazor's own attributes, and those of the built-in tag helpers.

use std::ops::Range;

use super::markup::Element;
use super::scanner::{PlainValue, Scanner, is_letter, starts_word};
use crate::csharp::naming::KEYWORDS;
use crate::syntax::deeper;
use crate::words::lists;

/// The ends of the names of those of Blazor's attributes that take text.
const TEXT_ENDINGS: [&str; 3] = [":event", ":format", "@formname"];
/// The parameters of Blazor's own components that are no strings.
const CODE_PARAMETERS: &str = "EditContext For Items ItemsProvider Model Pagination RouteData";

impl<'t> Scanner<'t> {
    /// Reads to the end of the tag.
    pub(super) fn attributes(&mut self, element: &Element<'t>) {
        loop {
            self.take_while(|it| it.is_whitespace() || "/=\"'".contains(it));
            if self.eat(">") || self.rest().is_empty() || self.rest().starts_with('<') {
                return;
            }
            let is_own = self.is_component && self.rest().strip_prefix('@').is_some_and(starts_word);
            if self.rest().starts_with('@') && !is_own {
                deeper(|| self.transition());
                continue;
            }
            let name = self.take_while(|it| !it.is_whitespace() && !"=<>/".contains(it));
            self.take_while(char::is_whitespace);
            if self.eat("=") {
                self.take_while(char::is_whitespace);
                self.attribute(element, name);
            } else if let Some(component) =
                element.component.filter(|_| is_parameter(&self.text[name.clone()]))
            {
                self.pass(component, name, |it| it.write("true"));
            }
        }
    }

    fn attribute(&mut self, element: &Element<'t>, name: Range<usize>) {
        let Some(quote) = ["\"", "'"].into_iter().find(|it| self.eat(it)) else {
            return self.unquoted(element, name);
        };
        let (written, end) = (&self.text[name.clone()], if quote == "'" { '\'' } else { '"' });
        let value = self.position..self.position + self.rest().find(quote).unwrap_or(self.rest().len());
        let code = |this: &mut Self| {
            this.eat("@");
            deeper(|| this.code_until(end));
        };
        match (element.name, written, element.component) {
            _ if self.text[value.clone()].trim().is_empty()
                || TEXT_ENDINGS.iter().any(|it| written.ends_with(it)) => {}
            (_, _, Some(component)) if written.starts_with("@bind-") => {
                let parameter = written["@bind-".len()..].split(':').next().unwrap_or_default();
                let start = name.start + "@bind-".len();
                return self.pass(component, start..start + parameter.len(), |it| it.bound(written, code));
            }
            _ if written.starts_with('@') && self.is_component => {
                return self.rendered(|it| it.bound(written, code));
            }
            (_, _, Some(component)) if is_parameter(written) => {
                return self.parameter(component, name, value, quote, code);
            }
            _ if self.is_component || self.rest().starts_with('@') => {}
            (_, "asp-for" | "asp-validation-for", _) | ("partial", "for", _) => {
                let dot = if self.rest().starts_with('[') { "Model" } else { "Model." };
                return self.rendered(|it| {
                    it.write(dot);
                    code(it);
                });
            }
            (_, "asp-items" | "asp-all-route-data", _) | ("partial", "model", _) => {
                return self.rendered(code);
            }
            ("partial", "name", _) => self.notes.views.push(value),
            _ => {}
        }
        self.text_until(quote);
    }

    fn unquoted(&mut self, element: &Element<'t>, name: Range<usize>) {
        let written = &self.text[name.clone()];
        let is_code = self.eat("@") || written.starts_with('@');
        if !is_code || !starts_word(self.rest()) && !self.rest().starts_with('(') {
            self.take_while(|it| !it.is_whitespace() && it != '>');
        } else if let Some(component) = element.component.filter(|_| is_parameter(written)) {
            self.pass(component, name, Self::expression);
        } else {
            self.rendered(Self::expression);
        }
    }

    /// `@bind` and `@ref` set what they are given.
    fn bound(&mut self, attribute: &str, code: impl FnOnce(&mut Self)) {
        code(self);
        if attribute == "@ref" || attribute.starts_with("@bind") && !attribute.contains(':') {
            self.write(" = default");
        }
    }

    fn parameter(
        &mut self,
        component: usize,
        name: Range<usize>,
        value: Range<usize>,
        quote: &str,
        code: impl FnOnce(&mut Self),
    ) {
        let (parameter, written) = (&self.text[name.clone()], &self.text[value.clone()]);
        let has_prefix =
            |prefix| parameter.strip_prefix(prefix).is_some_and(|it| it.starts_with(char::is_uppercase));
        let is_callback = (has_prefix("On") || parameter.ends_with("Changed")) && may_be_code(written);
        if parameter == "Context" && written.chars().all(is_letter) {
            self.code.write("dynamic ").copy(self.text, value).write(";");
        } else if (parameter == "T" || has_prefix("T")) && starts_word(written) {
            self.code.write("_ = typeof(").copy(self.text, value).write(");");
        } else if written.strip_prefix('@').is_some_and(|it| starts_word(it) || it.starts_with('('))
            && !is_lambda(&written[1..])
        {
            self.take(1);
            self.pass(component, name, Self::expression);
        } else if is_callback
            || is_lambda(written.trim_start_matches('@'))
            || lists(CODE_PARAMETERS, parameter) && may_be_code(written)
        {
            return self.pass(component, name, code);
        } else if may_be_code(written) {
            self.notes.plain_values.push(PlainValue { parameter: name.start, value: value.clone() });
            self.pass(component, name, |it| it.copy(value));
        } else {
            self.pass(component, name, |it| it.write("default"));
        }
        self.text_until(quote);
    }

    fn pass(&mut self, component: usize, parameter: Range<usize>, value: impl FnOnce(&mut Self)) {
        self.code.write(&format!("__{component}.")).copy(self.text, parameter).write(" = (");
        value(self);
        self.write(");\n");
    }
}

fn is_parameter(attribute: &str) -> bool {
    attribute.starts_with(char::is_uppercase) && attribute.chars().all(is_letter)
}

fn is_lambda(value: &str) -> bool {
    value.split_once("=>").is_some_and(|(parameters, _)| {
        let parameters = parameters.trim().trim_start_matches("async ");
        let list = parameters.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        list.map_or(parameters.chars().all(is_letter), |it| !it.contains('('))
    })
}

/// Whether a value is names, members and calls, with operators between them. Prose has two words in a row.
fn may_be_code(value: &str) -> bool {
    let is_operand = |operand: &str| {
        let operand = operand.trim_start_matches(['!', '(']).trim_end_matches(',');
        let is_name =
            |it: &str| starts_word(it) && (!lists(KEYWORDS, it) || lists("false null this true", it));
        operand
            .split('.')
            .all(|it| is_name(it.trim_end_matches([')', '(', '?', '!'])) || operand.parse::<f64>().is_ok())
            && operand.chars().all(|it| is_letter(it) || ".?!()".contains(it))
    };
    let parts = Vec::from_iter(value.split_whitespace());
    parts.len() % 2 == 1
        && value.matches('(').count() == value.matches(')').count()
        && !value.ends_with(['?', ','])
        && parts.iter().step_by(2).all(|it| is_operand(it))
        && parts.iter().skip(1).step_by(2).all(|it| lists("!= && * + - < <= == > >= ?? ||", it))
}
