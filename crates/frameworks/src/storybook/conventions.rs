//! What Storybook reaches by convention.

use crate::conventions::Convention;

pub(super) const CONVENTIONS: &[Convention] =
    &[Convention::exports(&[], "{*.stories.*,*.story.*,.storybook/**}", "*")];
