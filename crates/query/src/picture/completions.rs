//! The names that start with what has been typed.

use crate::inquiry::Inquiry;

const MOST: usize = 8;
/// Fewer letters start too many names.
const LEAST_LETTERS: usize = 2;
/// The most types of one name whose members are offered.
const MOST_OWNERS: usize = 8;

/// The shortest first. After `Order.` they are the members of `Order`.
pub(super) fn of(inquiry: &Inquiry<'_>, typed: &str) -> Vec<String> {
    let view = inquiry.view;
    let fits = |name: &str| name.get(..typed.len()).is_some_and(|it| it.eq_ignore_ascii_case(typed));
    let mut names = match typed.rsplit_once(['.', ':']) {
        _ if typed.chars().count() < LEAST_LETTERS => Vec::new(),
        Some((owner, _)) => {
            let owners = view.symbols_named(owner.trim_end_matches(':')).into_iter().take(MOST_OWNERS);
            owners
                .flat_map(|it| view.symbols_in(it.file))
                .map(|it| inquiry.name(it))
                .filter(|it| fits(it))
                .collect()
        }
        None => view.snapshot.scan_defined_names(|it| fits(it).then(|| it.to_owned())),
    };
    names.sort_by(|left, right| (left.len(), left).cmp(&(right.len(), right)));
    names.dedup();
    names.truncate(MOST);
    names
}
