//! The released library, used as an outside program would use it.
//!
//! These tests spell out signatures, build structs by literals and match enums without a wildcard. If
//! a change stops them compiling, it stops a caller compiling too: change the library, not the test.

mod agents;
mod query;
mod resolver;

use std::fs;

use tempfile::TempDir;

/// Compiles only if the type has the traits.
macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        check::<$type>();
    }};
}
use implements;

const SHAPES: &str = "\
class Shape:
    def area(self):
        return 0


class Square(Shape):
    def area(self):
        return 4


class Failure(Exception):
    def explain(self):
        pass
";

const MAIN: &str = "\
from shapes import Square as Tile


def measure(unknown):
    tile = Tile()
    tile.area()
    unknown.area()
    return len(unknown)


def report():
    measure(None)
";

fn project() -> TempDir {
    let root = TempDir::new().unwrap();
    for (path, text) in [("shapes.py", SHAPES), ("main.py", MAIN), ("notes.md", "Tiles are square.\n")] {
        fs::write(root.path().join(path), text).unwrap();
    }
    root
}
