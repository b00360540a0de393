//! What MapStruct reaches by convention.

use crate::conventions::Convention;

/// A generated mapper converts a property or an item with whichever of its methods has the right types.
pub(super) const CONVENTIONS: &[Convention] = &[Convention::implements(&["org.mapstruct"], "Mapper")];
