//! Razor: the views and pages of ASP.NET Core (`.cshtml`), and Blazor's components (`.razor`).
//! See <https://learn.microsoft.com/aspnet/core/mvc/views/razor>.
//!
//! As its compiler does, we write a class for each file. That is lowered like any other C#, with each copied token
//! at its place in the file.
//!
//! ```text
//! @inject Oven Stove                  public Oven Stove { get; }
//! <Dial Level="@Stove.Heat" />        var __1 = new Dial<dynamic>(); __1.Level = (Stove.Heat);
//! ```

mod code;
mod directives;
mod generated;
mod lowering;
mod markup;
mod namespaces;
mod scanner;
mod semantics;
mod tags;

pub(super) use self::namespaces::Namespaces;
pub(super) use self::semantics::meaning;
use crate::formats::{Format, Layer};
use crate::paths;

pub(crate) static FORMAT: Format = Format {
    name: "razor",
    layer: Layer::Template,
    host: "c#",
    extensions: &["cshtml", "razor"],
    claims: |_, _| true,
    lower: lowering::lower,
};

/// The package of a file's class. It stands for a namespace that only the project can tell.
pub(super) const OWN: &str = ":razor";
/// Stands for the namespaces around that one.
pub(super) const OUTER: &str = ":razor:outer";
/// The package of what `_Imports.razor` and `_ViewImports.cshtml` give to the files below them.
pub(super) const IMPORTS: &str = ":razor:imports";
/// With a name, the package of the files that give it in `@namespace`.
const NAMED: &str = ":razor:namespace:";

fn is_component(path: &str) -> bool {
    path.ends_with(".razor")
}

/// The name of the files that give their directives to this one.
fn imports_of(path: &str) -> &'static str {
    if is_component(path) { "_Imports.razor" } else { "_ViewImports.cshtml" }
}

fn is_imports(path: &str) -> bool {
    paths::file_name(path) == imports_of(path)
}

/// The name of a file's class.
fn class_name(path: &str) -> String {
    identifier(paths::file_name(path).rsplit_once('.').unwrap_or_default().0)
}

/// The name of a file or folder as a name in C#.
fn identifier(name: &str) -> String {
    let mark = if name.starts_with(|it: char| it.is_alphabetic() || it == '_') { "" } else { "_" };
    format!("{mark}{}", name.replace(|it: char| !it.is_alphanumeric(), "_"))
}

/// The key of a partial view or a layout.
fn view_key(name: &str) -> String {
    format!("razor {name}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_a_file_that_is_cut_anywhere() {
        let text = "@using A\n@model é\n@inject B c\n<D E=\"f\" @bind-G='h' Context=\"i\" asp-for=\"j\">@k.l(\"é\")@* m *@\
            @if (n) { <p>@(o)</p> @:é\n } else { var p = @<b>@q</b>; }</D>@section R { é }@code { char s = 'é'; }";
        for end in (0..=text.len()).filter(|&it| text.is_char_boundary(it)) {
            for path in ["A.razor", "A.cshtml"] {
                let facts = super::FORMAT.facts(path, &text[..end]).unwrap();
                assert!(facts.references.iter().all(|it| it.end() as usize <= end));
            }
        }
    }
}
