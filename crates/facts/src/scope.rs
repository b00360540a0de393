//! Where names are visible.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::{DefId, ExprId, ScopeId};

/// A set of names. A bare name is looked up in a scope's own definitions, then in its globs, then
/// in its parent.
///
/// Lowering expresses a language's lookup order by how it chains scopes. Where methods do not see
/// their class's members as bare names, their parent skips the [`ScopeKind::Members`] scope.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// What the scope holds.
    pub kind: ScopeKind,
    /// Where the lookup of a bare name goes next.
    pub parent: Option<ScopeId>,
    /// The definition that the scope belongs to.
    pub owner: Option<DefId>,
    /// Whether the scope lies within a function or block.
    pub local: bool,
}

/// What a [`Scope`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    /// The top level of a file or of a namespace.
    Module,
    /// The type parameters of a type, an extension or a function.
    Header,
    /// The members of a type, an object or an extension.
    Members,
    /// Parameters and local names.
    Block,
}

/// Makes every member of a module or type visible in a scope: `from m import *`, `use Enum::*`,
/// and also a file's own package and its language's builtins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Glob {
    /// The scope that gains the names.
    pub scope: ScopeId,
    /// The module or type that has them.
    pub source: ExprId,
    /// The namespaces that it brings in.
    pub namespaces: Namespaces,
    /// Who else gets these names from the scope.
    pub visibility: Visibility,
}

/// How far the names that a glob brings are passed on, narrowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Visibility {
    /// To the modules within the one that has the glob.
    Module,
    /// To its whole package.
    Package,
    /// To all.
    Public,
}

bitflags! {
    /// The namespaces that a definition occupies or a lookup searches. They match when they overlap.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Namespaces: u32 {
        /// Types and modules.
        const TYPE = 1;
        /// Variables and fields.
        const VALUE = 1 << 1;
        /// Methods, where a field may share a method's name.
        const METHOD = 1 << 2;
        /// Statement labels.
        const LABEL = 1 << 3;
        /// What may be written as an attribute: `[Obsolete]` for the class `ObsoleteAttribute`.
        const ATTRIBUTE = 1 << 4;
        /// Static methods that are called as if they were their first argument's.
        const EXTENSION = 1 << 5;
        /// The members of interfaces, and implementations that only an interface reaches.
        const CONTRACT = 1 << 6;
        /// Generic types, where the number of type parameters is part of a name; see [`Self::of_arity`].
        const GENERIC = 0b11_1111 << 7;
        /// A twin of each namespace above; see [`Self::dormant`].
        const DORMANT = TWINNED << TWIN_SHIFT;
        /// Macros, but for the next kind.
        const MACRO = 1 << 26;
        /// Macros that are only expanded before a parenthesis.
        const FUNCTION_MACRO = 1 << 27;
        /// Fields, where only a dot reaches them and a path never does.
        const FIELD = 1 << 28;
        /// What may stand left of the dot in a type, where `namespace A` and `interface A` do not collide.
        const NAMESPACE = 1 << 29;
    }
}

const TWIN_SHIFT: u32 = 13;
const TWINNED: u32 = (1 << TWIN_SHIFT) - 1;

impl Namespaces {
    /// The namespace of the types with this many type parameters.
    pub fn of_arity(count: usize) -> Self {
        if count == 0 { Self::TYPE } else { Self::from_bits_retain(1 << (6 + count.min(6))) }
    }

    /// The twins of these namespaces, for code that the default build leaves out. Only such code searches them.
    pub fn dormant(self) -> Self {
        Self::from_bits_retain((self.bits() & TWINNED) << TWIN_SHIFT)
    }

    /// These namespaces and their twins.
    pub fn in_any_build(self) -> Self {
        self | self.dormant() | Self::from_bits_retain((self & Self::DORMANT).bits() >> TWIN_SHIFT)
    }

    /// What code in these namespaces sees. Dormant code also sees the default build.
    pub fn in_sight(self) -> Self {
        if self.intersects(Self::DORMANT) { self.in_any_build() } else { self }
    }
}

/// The former name of [`Namespaces`].
#[doc(hidden)]
pub type Spaces = Namespaces;
