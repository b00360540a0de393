//! How the largest tables are stored: each number as its distance from the last of its sort.
//!
//! Offsets and handles mostly creep upwards. Their distances take one byte each, and repeat, so they compress well.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    DefId, Definition, ExprId, Flags, Form, Kind, List, NameId, Namespaces, Reference, Role, ScopeId, Span,
};

pub(crate) fn serialize<T: Item, S: Serializer>(table: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    let mut last = Last::default();
    serializer.collect_seq(table.iter().map(|it| it.store(&mut last)))
}

pub(crate) fn deserialize<'d, T: Item, D: Deserializer<'d>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let (stored, mut last) = (Vec::<T::Stored>::deserialize(deserializer)?, Last::default());
    let mut table = Vec::with_capacity(stored.len());
    table.extend(stored.into_iter().map(|it| T::restore(it, &mut last)));
    Ok(table)
}

/// An item of such a table.
pub(crate) trait Item {
    type Stored: Serialize + DeserializeOwned;

    fn store(&self, last: &mut Last) -> Self::Stored;

    fn restore(stored: Self::Stored, last: &mut Last) -> Self;
}

/// The last number of each sort.
#[derive(Default)]
pub(crate) struct Last {
    offset: u32,
    name: u32,
    scope: u32,
    expression: u32,
    definition: u32,
    list: u32,
}

fn step(last: &mut u32, next: u32) -> i32 {
    next.wrapping_sub(std::mem::replace(last, next)).cast_signed()
}

fn follow(last: &mut u32, step: i32) -> u32 {
    *last = last.wrapping_add_signed(step);
    *last
}

/// An offset.
impl Item for u32 {
    type Stored = i32;

    fn store(&self, last: &mut Last) -> i32 {
        step(&mut last.offset, *self)
    }

    fn restore(stored: i32, last: &mut Last) -> Self {
        follow(&mut last.offset, stored)
    }
}

macro_rules! handles {
    ($($handle:ty => $sort:ident),+) => {$(
        impl Item for $handle {
            type Stored = i32;

            fn store(&self, last: &mut Last) -> i32 {
                step(&mut last.$sort, self.index() as u32)
            }

            fn restore(stored: i32, last: &mut Last) -> Self {
                Self::new(follow(&mut last.$sort, stored) as usize)
            }
        }
    )+};
}

handles!(NameId => name, ScopeId => scope, ExprId => expression, DefId => definition);

impl<T: Item> Item for Option<T> {
    type Stored = Option<T::Stored>;

    fn store(&self, last: &mut Last) -> Self::Stored {
        self.as_ref().map(|it| it.store(last))
    }

    fn restore(stored: Self::Stored, last: &mut Last) -> Self {
        stored.map(|it| T::restore(it, last))
    }
}

impl Item for Span {
    type Stored = Option<(i32, u32)>;

    fn store(&self, last: &mut Last) -> Self::Stored {
        (*self != Self::default()).then(|| (self.start.store(last), self.end.wrapping_sub(self.start)))
    }

    fn restore(stored: Self::Stored, last: &mut Last) -> Self {
        stored.map_or_else(Self::default, |(start, length)| {
            let start = u32::restore(start, last);
            Self::new(start, start.wrapping_add(length))
        })
    }
}

impl<T> Item for List<T> {
    type Stored = Option<(i32, u32)>;

    fn store(&self, last: &mut Last) -> Self::Stored {
        (!self.is_empty())
            .then(|| (step(&mut last.list, self.range().start as u32), self.range().len() as u32))
    }

    fn restore(stored: Self::Stored, last: &mut Last) -> Self {
        stored.map_or(Self::EMPTY, |(start, length)| Self::new(follow(&mut last.list, start), length))
    }
}

/// Stores the `plain` fields of a struct as they are, and the others by their distances, in this order.
macro_rules! fields {
    ($item:ident as $stored:ident { $($field:ident: $type:ty),+; plain $($plain:ident: $plain_type:ty),+ }) => {
        #[derive(Serialize, Deserialize)]
        pub(crate) struct $stored {
            $($plain: $plain_type,)+
            $($field: <$type as Item>::Stored,)+
        }

        impl Item for $item {
            type Stored = $stored;

            fn store(&self, last: &mut Last) -> $stored {
                $stored { $($plain: self.$plain,)+ $($field: self.$field.store(last),)+ }
            }

            fn restore(stored: $stored, last: &mut Last) -> Self {
                Self { $($plain: stored.$plain,)+ $($field: <$type>::restore(stored.$field, last),)+ }
            }
        }
    };
}

fields!(Reference as StoredReference {
    expression: ExprId, call: Option<ExprId>, offset: u32;
    plain name: NameId, length: u16, form: Form, role: Role
});

fields!(Definition as StoredDefinition {
    name: NameId, scope: ScopeId, members: Option<ScopeId>, stands_for: Option<DefId>,
    visible_from: Option<ExprId>, declared: Option<ExprId>, value: Option<ExprId>,
    type_parameters: List<DefId>, parameters: List<DefId>, bases: List<ExprId>,
    doc: Span, span: Span, signature: Span, offset: u32;
    plain kind: Kind, flags: Flags, namespaces: Namespaces
});
