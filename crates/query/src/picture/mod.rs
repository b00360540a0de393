//! Answers as pictures: a few boxes and arrows, with a panel about the one that is selected.
//!
//! **This is not a released API.** It is shared by crowfly's own crates and may change in any version.
//!
//! An [`Address`] says all that there is to say about a [`Picture`], so none depends on an earlier one. A
//! picture has words and no geometry.

mod address;
mod canvas;
mod change;
mod code;
mod completions;
mod flow;
mod model;
mod neighbours;
mod panel;
mod paths;
mod project;
mod routes;
mod search;
mod symbol;
mod way;

use crowfly_analysis::View;
use crowfly_analysis::structure::{self, Scope};

pub use self::address::{Action, Address, Key, Scene};
pub use self::model::{
    Choice, Edge, Excerpt, Handle, Line, LineKind, Look, Node, Panel, Picture, Place, Row, Section, Side,
};
use crate::inquiry::Inquiry;
use crate::notation::DefaultNotation;
use crate::{Cancellation, Error, Question, Request, Workspace, caveats};

/// No picture has more boxes.
pub const MOST_BOXES: usize = 32;

impl Workspace {
    /// The picture at an address. Internal.
    #[doc(hidden)]
    pub fn picture(&self, address: &Address, cancellation: &Cancellation) -> Result<Picture, Error> {
        address.check()?;
        self.inquire(cancellation, |inquiry| {
            let mut picture = draw(inquiry, address)?;
            picture.caveats.extend(caveats::page(inquiry.view).text().lines().map(str::to_owned));
            picture.root = inquiry.view.snapshot.root().to_owned();
            Ok(picture)
        })
    }

    /// The names that someone who has typed this may be after. Internal.
    #[doc(hidden)]
    pub fn completions(&self, typed: &str, cancellation: &Cancellation) -> Result<Vec<String>, Error> {
        self.inquire(cancellation, |inquiry| Ok(completions::of(inquiry, typed)))
    }

    /// Does now the long work behind the pictures of the project and of the uncommitted change. Internal.
    #[doc(hidden)]
    pub fn prepare_pictures(&self) -> Result<(), Error> {
        self.inquire(&Cancellation::default(), |inquiry| {
            structure::level(&inquiry.analysis, Scope::Folder(""));
            change::with_report(inquiry, "", |_| ())
        })
    }

    fn inquire<T: Send>(
        &self,
        cancellation: &Cancellation,
        work: impl Fn(&Inquiry<'_>) -> Result<T, Error> + Sync,
    ) -> Result<T, Error> {
        let request = Request::new(Question::Explore { query: String::new() });
        self.settled_in_time(cancellation, |snapshot| {
            work(&Inquiry::new(&View::new(snapshot), &request, &DefaultNotation)?)
        })
    }
}

fn draw(inquiry: &Inquiry<'_>, address: &Address) -> Result<Picture, Error> {
    Ok(match &address.scene {
        Scene::Project { path } => project::picture(inquiry, address, path),
        Scene::Symbol { selector } => symbol::picture(inquiry, address, selector),
        Scene::Flow { from, .. } if from.is_empty() => routes::list(inquiry, address),
        Scene::Flow { from, to } if to.is_empty() => flow::picture(inquiry, address, from),
        Scene::Flow { from, to } => paths::picture(inquiry, address, from, to),
        Scene::Change { base } => change::picture(inquiry, address, base)?,
        Scene::Search { text } => match search::sole_meaning(inquiry, text) {
            Some(scene) => draw(inquiry, &Address::from(scene))?,
            None => search::results(inquiry, address, text),
        },
    })
}
