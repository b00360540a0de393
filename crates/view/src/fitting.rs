//! Folding a picture until it can be read whole.

use crowfly_query::Error;
use crowfly_query::picture::{Address, Picture};

use crate::Editor;
use crate::drawing::{LEAST_SCALE, layout};
use crate::links::Links;

/// The largest picture at an address that fits a usual window, or else the smallest. How much room a box takes shows
/// only in a layout, so `draw` may be asked several times.
pub fn fitting(
    address: &Address,
    draw: impl Fn(&Address) -> Result<Picture, Error>,
) -> Result<Picture, Error> {
    let (editor, mut picture) = (Editor::guess([]), draw(address)?);
    // With handles, so that a saved picture has the same boxes.
    let is_too_large = |picture: &Picture| {
        layout(Links { picture, editor: Some(&editor) }).is_ok_and(|it| it.scale() < LEAST_SCALE)
    };
    while let Some(address) = picture.address.folded_more().filter(|_| is_too_large(&picture)) {
        picture = draw(&address)?;
    }
    Ok(picture)
}
