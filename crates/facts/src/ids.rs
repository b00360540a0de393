//! Small handles into the tables of one file.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::Range;

use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(NonZeroU32);

        impl $name {
            /// The handle of the item at `index` in its table.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// The item's position in its table.
            #[inline]
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    };
}

id!(
    /// An interned string.
    NameId
);
id!(
    /// A [`Scope`](crate::Scope).
    ScopeId
);
id!(
    /// A [`Definition`](crate::Definition).
    DefId
);
id!(
    /// An [`Expr`](crate::Expr).
    ExprId
);
id!(
    /// The value of a string literal.
    StringId
);
id!(
    /// A [`Written`](crate::Written) that is a key.
    WrittenId
);

impl ScopeId {
    /// The outermost scope of every file.
    pub const ROOT: Self = Self::new(0);
}

impl ExprId {
    /// [`Expr::Unknown`](crate::Expr::Unknown), present in every file.
    pub const UNKNOWN: Self = Self::new(0);
    /// [`Expr::Null`](crate::Expr::Null), present in every file.
    pub const NULL: Self = Self::new(1);
}

/// A run of items in one of the file's pools; index the [`FileFacts`](crate::FileFacts) with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct List<T> {
    length: u32,
    start: u32,
    #[serde(skip)]
    item: PhantomData<T>,
}

impl<T> List<T> {
    /// The list without items.
    pub const EMPTY: Self = Self { length: 0, start: 0, item: PhantomData };

    pub(crate) fn new(start: u32, length: u32) -> Self {
        Self { length, start, item: PhantomData }
    }

    pub(crate) fn append(pool: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = pool.len();
        pool.extend(items);
        match pool.len() - start {
            0 => Self::EMPTY,
            length => Self { length: length as u32, start: start as u32, item: PhantomData },
        }
    }

    /// Whether the list has no items.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

/// A range of bytes in the decoded text of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// Whether the span holds no bytes.
    pub fn is_empty(self) -> bool {
        self.end <= self.start
    }

    /// Whether the byte at `offset` lies within the span.
    pub fn contains(self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }

    /// The span as a range for slicing text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start as u32, range.end as u32)
    }
}

/// Stores a span as its start and its length, which mostly takes one byte.
pub(crate) mod short_span {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Span;

    pub(crate) fn serialize<S: Serializer>(span: &Span, serializer: S) -> Result<S::Ok, S::Error> {
        (span.start, span.end.wrapping_sub(span.start)).serialize(serializer)
    }

    pub(crate) fn deserialize<'d, D: Deserializer<'d>>(deserializer: D) -> Result<Span, D::Error> {
        let (start, length) = <(u32, u32)>::deserialize(deserializer)?;
        Ok(Span::new(start, start.wrapping_add(length)))
    }
}
