//! Give it another name, everywhere.

mod choices;
mod edited;
mod json;
mod refusal;
mod request;
mod selection;
mod summary;
mod text;
mod undecided;

use crowfly_analysis::rename::{self, Checked, Plan};
use crowfly_analysis::{Site, View};
use crowfly_index::Draft;
use crowfly_resolve::Project;

pub use self::request::Rename;
use self::selection::Chosen;
use crate::inquiry::Inquiry;
use crate::{Answer, Error, Format, Notation};

/// A rename that passed its checks.
struct Outcome<'r> {
    request: &'r Rename,
    plan: Plan,
    /// The symbol had its new name already, so the plan only has what was left.
    is_resumed: bool,
    unconfirmed: Vec<Site>,
    /// The tree as the edits leave it.
    after: View<'r>,
}

/// The answer, which holds only once the draft is written if the request asks for that.
pub(crate) fn prepare<'a>(
    view: &'a View<'a>,
    request: &Rename,
    notation: &'a dyn Notation,
) -> Result<(Answer, Draft), Error> {
    let options = request.options();
    let inquiry = Inquiry::new(view, &options, notation)?;
    let refused = |why| refusal::error(&inquiry, request, why);
    let chosen = selection::choose(&inquiry, request)?;
    let mut plan = match &chosen {
        Chosen::Fresh(symbols) => rename::plan(&inquiry.analysis, symbols, request.new_name()),
        Chosen::Renamed { symbols, old } => rename::resume(&inquiry.analysis, symbols, old),
    }
    .map_err(refused)?;
    choices::include(view, &mut plan, &request.include)?;
    let Checked { draft, unconfirmed } = rename::check(&inquiry.analysis, &plan).map_err(refused)?;
    let after = View::new(draft.snapshot());
    let outcome =
        Outcome { request, plan, is_resumed: matches!(chosen, Chosen::Renamed { .. }), unconfirmed, after };
    let page = match request.format {
        Format::Json => json::page(&inquiry, &outcome),
        _ => {
            let mut page =
                inquiry.compose(&[outcome], |outcome, budget| text::page(&inquiry, outcome, budget));
            inquiry.budget.cut(&mut page);
            page
        }
    };
    Ok((Answer::new(page, true), draft))
}

impl<'r> Outcome<'r> {
    /// An unedited place as it is once the answer is read, so that an edit can quote its line.
    fn as_read<'v>(&'v self, view: &'v View<'v>, site: Site) -> (&'v View<'v>, Site) {
        match self.after.snapshot.file(self.path(view, site)) {
            Some(file) if self.request.write => {
                (&self.after, Site { file, offset: self.plan.offset_after(site) })
            }
            _ => (view, site),
        }
    }

    /// The path that a file has once the answer is read.
    fn path<'v>(&'v self, view: &View<'v>, site: Site) -> &'v str {
        match self.plan.moves.get(&site.file) {
            Some(path) if self.request.write => path,
            _ => view.path(site.file),
        }
    }
}
