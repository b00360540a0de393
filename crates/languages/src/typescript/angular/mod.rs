//! Angular's templates, in files of their own and within `@Component`. See <https://angular.dev/guide/templates>.
//!
//! A template names no class, so links join it to them. A component offers its instance under the path of
//! its template, and itself under its selector. Each input and output is a generated member of its class.
//!
//! ```text
//! <app-gate [width]="size" />      `app-gate`  the class that is offered under that selector
//!                                  `width`     the member `input width` of that class
//!                                  `size`      a variable of the template, or else a member of its component
//! ```

mod bindings;
mod blocks;
mod classes;
mod elements;
mod expressions;
mod selectors;
mod semantics;
mod template;

use crowfly_facts::{Builder, FileFacts, LinkKind};

pub(super) use self::classes::extend;
pub(super) use self::semantics::meaning;
use self::template::Template;
use crate::formats::{Format, Layer};
use crate::paths;

pub(crate) static FORMAT: Format = Format {
    name: "angular",
    layer: Layer::Template,
    host: "typescript",
    extensions: &["html"],
    claims,
    lower,
};

/// The starts of the names of generated members.
const INPUT: &str = "input ";
const OUTPUT: &str = "output ";

fn claims(path: &str, text: &str) -> bool {
    // Play's and ructe's templates have `@if` too.
    let is_foreign = text.contains("{%") || [".scala.html", ".rs.html"].iter().any(|it| path.ends_with(it));
    !is_foreign && (is_surely_angular(path, text) || may_be_angular(path, text))
}

fn lower(path: &str, text: &str) -> FileFacts {
    let mut out = Builder::default();
    let component = out.link(LinkKind::Context, path);
    Template::lower(&mut out, text, component, is_surely_angular(path, text), |it| it.markup(0..text.len()));
    out.finish()
}

/// Whether it has a name or a syntax that other templates lack.
fn is_surely_angular(path: &str, text: &str) -> bool {
    let binds = |(at, _): (usize, _)| {
        let attribute = text[..at].rsplit(|it: char| it.is_whitespace() || it == '=').next();
        let attribute = attribute.unwrap_or_default().as_bytes();
        matches!(attribute, [b'[', _, .., b']'] | [b'(', _, .., b')'] | [b'*', b'a'..=b'z', ..])
    };
    path.ends_with(".component.html")
        || !is_page(text)
            && (text.match_indices("=\"").any(binds)
                || ["@if (", "@for (", "@switch (", "@let ", "<ng-container", "<ng-template", "<ng-content"]
                    .iter()
                    .any(|it| text.contains(it)))
}

/// Whether it is a fragment with custom elements, or one with `{{` where Angular's projects have theirs.
fn may_be_angular(path: &str, text: &str) -> bool {
    let has_folder = |name| paths::ancestors(path).any(|it| paths::file_name(it) == name);
    let is_custom = |tag: &str| tag.trim_start_matches(|it: char| it.is_ascii_lowercase()).starts_with('-');
    !is_page(text)
        && !has_folder("templates")
        && (text.split('<').skip(1).any(is_custom)
            || text.contains("{{") && has_folder("src") && (has_folder("app") || has_folder("lib")))
}

fn is_page(text: &str) -> bool {
    text.contains("<html")
        || text.trim_start().get(..9).is_some_and(|it| it.eq_ignore_ascii_case("<!doctype"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_pages_and_other_templates() {
        assert!(claims("a/gate.html", "<b [title]=\"x\"></b>"));
        assert!(claims("src/app/gate.html", "<b>{{ x }}</b>"));
        assert!(!claims("a/gate.html", "<b title=\"x\">{{ x }}</b>"));
        assert!(!claims("src/app/gate.html", "{% if x %}<b (click)=\"x()\"></b>{% endif %}"));
        assert!(!claims("src/index.html", "<!doctype html><app-root></app-root>"));
    }

    #[test]
    fn reads_a_template_that_is_cut_anywhere() {
        let text = "<é *ngFor=\"let é of a?.b[0] | c:{d, 'e': f}; index as i\" #r [(g)]='h' (j)=\"k = `${é}`; l(x => x)\">\
            @if (m; as n) {{{ o }}} @let p = q; @for (s of t; track s; let u = $index) { {v, plural, =0 {w}} } <!-- x -->";
        for end in (0..=text.len()).filter(|&it| text.is_char_boundary(it)) {
            let facts = FORMAT.facts("a.component.html", &text[..end]).unwrap();
            assert!(facts.references.iter().all(|it| it.end() as usize <= end));
        }
    }
}
