//! Directives, such as `@inject` and `@code`.

use std::ops::Range;

use super::lowering::BASE;
use super::markup::Until;
use super::scanner::{Scanner, is_letter};
use crate::syntax::deeper;
use crate::words::lists;

const OF_BOTH: &str = "attribute functions implements inherits inject namespace page using";
const OF_COMPONENTS: &str = "code layout preservewhitespace rendermode typeparam";
const OF_VIEWS: &str = "addTagHelper model removeTagHelper section tagHelperPrefix";

impl Scanner<'_> {
    /// Reads on from just after `@`, if a directive starts there.
    pub(super) fn directive(&mut self) -> bool {
        let keyword = self.next_word();
        let (after, own) =
            (&self.rest()[keyword.len()..], if self.is_component { OF_COMPONENTS } else { OF_VIEWS });
        let has_block = matches!(keyword, "code" | "functions");
        let is_directive = (lists(OF_BOTH, keyword) || lists(own, keyword))
            && after.starts_with(|it: char| it.is_whitespace() || it == '{')
            && !after.trim_start().starts_with('(')
            && (!has_block || after.trim_start().starts_with('{'));
        if !is_directive {
            return false;
        }
        self.take(keyword.len());
        if has_block {
            self.members();
        } else if keyword == "section" {
            self.skip_past("{");
            self.write("{");
            deeper(|| self.markup(Until::Brace));
            self.write("}");
        } else {
            let argument = self.argument();
            self.line_directive(keyword, argument);
        }
        true
    }

    fn members(&mut self) {
        self.skip_past("{");
        let statements = std::mem::take(&mut self.code);
        deeper(|| self.code_until('}'));
        let members = std::mem::replace(&mut self.code, statements);
        self.class.members.append(members).write("\n");
    }

    /// The rest of the line, without a comment or a semicolon.
    fn argument(&mut self) -> Range<usize> {
        self.take_while(|it| it == ' ' || it == '\t');
        let line = self.rest().lines().next().unwrap_or_default();
        let length = line.split("@*").next().unwrap_or_default().trim_end().trim_end_matches(';').len();
        self.take(length)
    }

    fn line_directive(&mut self, keyword: &str, argument: Range<usize>) {
        let (text, class) = (self.text, &mut self.class);
        match keyword {
            _ if argument.is_empty() => {}
            "attribute" => _ = class.attributes.copy(text, argument),
            "implements" => _ = class.interfaces.write(",").copy(text, argument),
            "inherits" if self.is_imports => {
                class.usings.write("using ").write(BASE).write(" = ").copy(text, argument).write(";");
            }
            "inherits" => class.base = Some(argument),
            "inject" => _ = class.members.write("public ").copy(text, argument).write(" { get; }"),
            "layout" => _ = self.code.write("_ = typeof(").copy(text, argument).write(");"),
            "model" => class.model = Some(argument),
            "namespace" => class.namespace = Some(&text[argument]),
            "rendermode" => {
                let start = argument.start + usize::from(text[argument.clone()].starts_with('@'));
                self.rendered(|it| it.copy(start..argument.end));
            }
            "typeparam" => {
                let end = text[argument.clone()]
                    .find(|it| !is_letter(it))
                    .map_or(argument.end, |at| argument.start + at);
                class.type_parameters.write(",").copy(text, argument.start..end);
                class.constraints.copy(text, end..argument.end);
            }
            "using" => _ = class.usings.write("using ").copy(text, argument).write(";"),
            _ => {}
        }
    }
}
