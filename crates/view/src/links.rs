//! Where a click leads. In a saved page nothing does, as there is no server and the files may be elsewhere.

use crowfly_query::picture::{Action, Picture, Place};
use maud::{Markup, html};

use crate::Editor;

#[derive(Clone, Copy)]
pub(crate) struct Links<'p> {
    pub(crate) picture: &'p Picture,
    /// None in a saved page.
    pub(crate) editor: Option<&'p Editor>,
}

impl Links<'_> {
    pub(crate) fn is_live(self) -> bool {
        self.editor.is_some()
    }

    pub(crate) fn href(self, action: Option<&Action>) -> Option<String> {
        action.filter(|_| self.is_live()).map(|it| format!("?{}", self.picture.address.after(it)))
    }

    pub(crate) fn in_editor(self, place: &Place) -> Option<String> {
        self.editor.map(|it| it.address(&self.picture.root, place))
    }

    /// Words that do something if they can.
    pub(crate) fn text(self, text: &str, action: Option<&Action>) -> Markup {
        html! { a href=[self.href(action)] { (breakable(text)) } }
    }

    /// `path:line`, which opens in the editor. Where room is short, it is the folders that are cut.
    pub(crate) fn place(self, place: &Place) -> Markup {
        let (folder, name) = place.path.split_at(place.path.rfind('/').map_or(0, |at| at + 1));
        let verb = if self.is_live() { "Open " } else { "" };
        html! {
            a.place href=[self.in_editor(place)] title={ (verb) (place.path) ":" (place.line) } {
                span.folder { (folder) } span { (name) ":" (place.line) }
            }
        }
    }
}

/// A long name or path that may wrap after its dots and slashes.
pub(crate) fn breakable(text: &str) -> Markup {
    html! { @for piece in text.split_inclusive(['.', '/']) { (piece) wbr; } }
}
