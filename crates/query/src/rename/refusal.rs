//! The words for a refusal: its cause, and what to do about it.

use crowfly_analysis::Site;
use crowfly_analysis::rename::Refusal;

use super::Rename;
use crate::Error;
use crate::excerpt::line_at;
use crate::inquiry::Inquiry;

pub(super) fn error(inquiry: &Inquiry<'_>, request: &Rename, refusal: Refusal) -> Error {
    let (view, new) = (inquiry.view, request.new_name());
    let label = |symbol| inquiry.label(symbol);
    let language = |symbol: crowfly_resolve::Symbol| view.snapshot.syntax(symbol.file).unwrap_or_default();
    let quoted = |site: Site| format!("{} ({})", view.place(site), line_at(view, site));
    let why = match refusal {
        Refusal::Untyped(it) if view.definition(it).kind.is_schema() => {
            format!(
                "{} is the database's, which only a migration renames. `symbol` lists the queries to edit",
                label(it)
            )
        }
        Refusal::Untyped(it) => {
            format!(
                "no use is ever proven in {}. List the uses of {} and edit them by hand",
                language(it),
                label(it)
            )
        }
        Refusal::Protobuf(it) => {
            format!(
                "code is generated from {}. Edit it there, generate again, and edit the uses that `symbol` lists",
                label(it)
            )
        }
        Refusal::Nameless(it) => format!("no name in the source spells {}. Rename it by hand", label(it)),
        Refusal::Constructor(it) => format!("{} is a constructor. Rename its type", label(it)),
        Refusal::Module(it) => {
            format!("{} is a module, which its file names. Move the file by hand", label(it))
        }
        Refusal::SameName => {
            format!("it is named {new} already. To decide what a rename left, give its old name")
        }
        Refusal::NoIdentifier(it) => {
            format!("{new:?} cannot name {} in {}. Give a plain name", label(it), language(it))
        }
        Refusal::Keyword(it) => format!("{new} is a keyword in {}. Choose another name", language(it)),
        Refusal::FixedName(it) => {
            format!("the language or its standard library finds {} by that name. It must keep it", label(it))
        }
        Refusal::UnspelledUse(site) => {
            format!("the language calls it by its name at {}. Write that call out first", quoted(site))
        }
        Refusal::Library(it) => {
            format!("{} overrides or stands for a library's member, so it must keep its name", label(it))
        }
        Refusal::SharedWithLibrary(site) => {
            format!("the use at {} also means a library's member. Part the two there first", quoted(site))
        }
        Refusal::LibraryImplements(file) => {
            format!(
                "{} gives a library's type for this interface, so its methods must keep their names",
                view.path(file)
            )
        }
        Refusal::Unexported(site) => {
            format!(
                "{new} is not exported, and another package needs it at {}. Choose an exported name",
                quoted(site)
            )
        }
        Refusal::Collision(it) => format!("the new name would collide with {}. Choose another", label(it)),
        Refusal::Overriding(it) => {
            format!(
                "as {new}, {} would override another member or be overridden. Choose another name",
                label(it)
            )
        }
        Refusal::Capture(site) => {
            format!("the name at {} would then mean something else. Choose another name", quoted(site))
        }
        Refusal::Lost(site) => {
            format!(
                "the use at {} would no longer be proven. Choose another name, or rename by hand",
                quoted(site)
            )
        }
        Refusal::Unparsable(file) => {
            format!("{} would no longer parse. Choose another name", view.path(file))
        }
        Refusal::CutShort(search) => {
            format!(
                "the search around {} was cut short, so uses may be missing. Rename by hand",
                search.subject
            )
        }
        Refusal::Rewrite(error) => error.to_string(),
    };
    Error::Argument(format!("nothing was renamed: {why}"))
}
