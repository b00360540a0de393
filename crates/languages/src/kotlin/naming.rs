//! Names in Kotlin.

use crate::Naming;
use crate::words::lists;

/// The hard keywords.
const KEYWORDS: &str = "\
    _ as break class continue do else false for fun if in interface is null object package return super this \
    throw true try typealias typeof val var when while";

/// The names that operators, loops and delegates call.
const OPERATORS: &str = "compareTo contains dec div divAssign get getValue hasNext inc invoke iterator minus \
    minusAssign next not plus plusAssign provideDelegate rangeTo rangeUntil rem remAssign set setValue times \
    timesAssign unaryMinus unaryPlus";

pub(super) static NAMING: Naming = Naming {
    keywords: KEYWORDS,
    is_fixed: |name| name == "main" || name.starts_with("component") || lists(OPERATORS, name),
    has_keyword_arguments: true,
    ..Naming::PLAIN
};
