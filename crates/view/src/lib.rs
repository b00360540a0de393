//! A [picture](crowfly_query::picture) as a web page.
//!
//! **This is not a released API.** It is shared by crowfly's own crates and may change in any version.
//!
//! Layout and markup are made here, so a saved page needs no script. The scripts in `page/` only fetch the markup of
//! an address and move about in it. All markup comes from templates that escape what they are given.

mod assets;
mod drawing;
mod editor;
mod fitting;
mod layout;
mod legend;
mod links;
mod measure;
mod page;
mod panel;

pub use assets::{Asset, asset};
pub use editor::{Editor, UnknownEditor};
pub use fitting::fitting;
pub use layout::LayoutError;
pub use page::{content, failure, saved, shell};
