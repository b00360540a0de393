//! Folding a picture until it can be read whole.

use crowfly_query::Error;
use crowfly_query::picture::{Address, Picture};

use crate::Editor;
use crate::drawing::{LEAST_SCALE, layout};
use crate::links::Links;

/// A picture that does not fit either way is folded only if that makes it this much smaller.
const LEAST_GAIN: f64 = 1.15;

/// The largest picture at an address that fits a usual window. How much room a box takes shows only in a layout, so
/// `draw` may be asked several times.
pub fn fitting(
    address: &Address,
    draw: impl Fn(&Address) -> Result<Picture, Error>,
) -> Result<Picture, Error> {
    let (editor, mut best) = (Editor::guess([]), draw(address)?);
    let Some(mut address) = best.address.folded_more() else { return Ok(best) };
    // With handles, so that a saved picture has the same boxes. A layout that fails is reported when it is drawn.
    let scale =
        |picture: &Picture| layout(Links { picture, editor: Some(&editor) }).map_or(1.0, |it| it.scale());
    let mut best_scale = scale(&best);
    while best_scale < LEAST_SCALE {
        let other = draw(&address)?;
        let other_scale = scale(&other);
        if other_scale >= LEAST_SCALE.min(best_scale * LEAST_GAIN) {
            (best, best_scale) = (other, other_scale);
        }
        let Some(next) = address.folded_more() else { break };
        address = next;
    }
    Ok(best)
}
