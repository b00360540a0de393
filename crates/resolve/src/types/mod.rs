//! What expressions evaluate to.

pub(crate) mod assignability;
mod display;
mod expansion;
pub(crate) mod inference;
mod sameness;
pub(crate) mod substitution;

use std::rc::Rc;

use crowfly_facts::ExprId;

use crate::{FileId, Module, Symbol};

/// Types with more nodes than this lose their arguments, so that recursive generics stay small.
const MAX_WEIGHT: usize = 400;

/// One expression of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// The file.
    pub file: FileId,
    /// The expression within it.
    pub id: ExprId,
}

impl Site {
    /// Another expression of the same file.
    pub fn with(self, id: ExprId) -> Self {
        Self { file: self.file, id }
    }
}

impl Symbol {
    /// An expression of the symbol's file.
    #[doc(hidden)]
    pub fn site(self, id: ExprId) -> Site {
        Site { file: self.file, id }
    }

    /// Another definition of the symbol's file.
    #[doc(hidden)]
    pub fn with(self, id: crowfly_facts::DefId) -> Self {
        Self { file: self.file, id }
    }
}

/// The type of a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type<'p> {
    /// Could be anything.
    Unknown,
    /// No value at all, as when an evaluation needs its own result.
    Never,
    /// Null or void.
    Null,
    /// Something that a library without facts defines.
    Foreign(Foreign<'p>),
    /// An instance of a class or object, or a namespace.
    Instance(Symbol, Bindings<'p>),
    /// An instance of a builtin class whose value is known.
    Literal(Symbol, &'p str),
    /// A type used as an object.
    Class(Rc<Type<'p>>),
    /// A function with its overloads.
    Function(Rc<[Signature<'p>]>),
    /// A module, as the given file sees it.
    Module(Module, FileId),
    /// A type parameter. The symbol of a class or extension stands for its `Self`.
    Parameter(Symbol),
    /// A type parameter that a call is about to infer.
    Variable(Symbol),
    /// A fixed number of values.
    Tuple(Rc<[Type<'p>]>),
    /// Any one of its arms.
    Union(Rc<[Type<'p>]>),
    /// All of its parts at once.
    Intersection(Rc<[Type<'p>]>),
    /// A type alias, expanded on demand because aliases may be recursive.
    Alias(Symbol, Bindings<'p>),
    /// A type operator, applied on demand because it needs its parameters bound.
    Deferred(Site, Bindings<'p>),
}

/// What is known of a library's thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Foreign<'p> {
    /// The last name that it, or its type, was reached by. Empty for the result of a call.
    pub name: &'p str,
    /// It was reached from an import through names alone, so it may be a module or a class.
    pub is_path: bool,
    /// One of the project's types went into it, and so may come out.
    pub carries: bool,
    /// It is a member of something that may be an object, which may have it from the project.
    pub is_attribute: bool,
}

impl<'p> Foreign<'p> {
    /// Whether it is what an import specifier names.
    pub(crate) fn is_module(self) -> bool {
        self.is_path && self.name.is_empty()
    }

    pub(crate) fn path(name: &'p str) -> Type<'p> {
        Type::Foreign(Self { name, is_path: true, carries: false, is_attribute: false })
    }

    pub(crate) fn instance(name: &'p str, carries: bool) -> Type<'p> {
        Type::Foreign(Self { name, is_path: false, carries, is_attribute: false })
    }
}

/// One way to call something.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature<'p> {
    /// The definition that has the parameters.
    pub symbol: Symbol,
    /// What the type parameters around it stand for.
    pub bindings: Bindings<'p>,
    /// The receiver parameter is already filled.
    pub is_bound: bool,
    /// The instance that the call makes, if it constructs one.
    pub constructs: Option<Type<'p>>,
}

impl<'p> Signature<'p> {
    /// The signature of a function whose receiver, if it has one, is filled.
    pub fn new(symbol: Symbol, bindings: Bindings<'p>) -> Self {
        Self { symbol, bindings, is_bound: true, constructs: None }
    }

    /// The same, as it is declared.
    pub fn of(symbol: Symbol) -> Self {
        Self::new(symbol, Bindings::default())
    }
}

/// A substitution: the types that type parameters stand for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bindings<'p>(Option<Rc<[(Symbol, Type<'p>)]>>);

impl<'p> Bindings<'p> {
    /// Each parameter with its type.
    pub fn iter(&self) -> std::slice::Iter<'_, (Symbol, Type<'p>)> {
        self.0.as_deref().unwrap_or_default().iter()
    }

    /// Whether it binds nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// What a parameter stands for.
    pub fn get(&self, parameter: Symbol) -> Option<&Type<'p>> {
        self.iter().find(|(known, _)| *known == parameter).map(|(_, bound)| bound)
    }

    /// These bindings, then those of `more` for other parameters.
    pub fn and(&self, more: impl IntoIterator<Item = (Symbol, Type<'p>)>) -> Self {
        let mut more = more.into_iter().filter(|(parameter, _)| self.get(*parameter).is_none()).peekable();
        if more.peek().is_none() { self.clone() } else { self.iter().cloned().chain(more).collect() }
    }

    /// The two types of each parameter that both bind.
    pub fn pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Type<'p>, &'a Type<'p>)> {
        other.iter().filter_map(|(parameter, theirs)| Some((self.get(*parameter)?, theirs)))
    }

    /// The same parameters with changed types.
    pub fn map(&self, mut change: impl FnMut(&Type<'p>) -> Type<'p>) -> Self {
        self.iter().map(|(parameter, bound)| (*parameter, change(bound))).collect()
    }
}

impl<'p> FromIterator<(Symbol, Type<'p>)> for Bindings<'p> {
    fn from_iter<I: IntoIterator<Item = (Symbol, Type<'p>)>>(pairs: I) -> Self {
        let mut pairs = pairs.into_iter().map(|(parameter, bound)| (parameter, bound.bounded())).peekable();
        Self(pairs.peek().is_some().then(|| pairs.collect()))
    }
}

impl<'p> Type<'p> {
    /// The type of an instance, used as an object.
    pub fn class(instance: Self) -> Self {
        match instance {
            Self::Unknown | Self::Never => instance,
            _ => Self::Class(Rc::new(instance.bounded())),
        }
    }

    /// A tuple of these parts.
    pub fn tuple(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::Tuple(parts.into_iter().map(Self::bounded).collect())
    }

    /// Any one of `parts`. Null stays only where it stands alone.
    pub fn union(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut arms: Vec<Self> = Vec::new();
        let mut nothing = Self::Never;
        for part in parts {
            for arm in part.arms() {
                match arm {
                    Self::Never => {}
                    Self::Null => nothing = Self::Null,
                    _ if arms.len() > MAX_WEIGHT => return Self::Unknown,
                    _ if arms.contains(arm) => {}
                    _ => arms.push(arm.clone()),
                }
            }
        }
        if arms.len() > 1 { Self::Union(arms.into()) } else { arms.pop().unwrap_or(nothing) }
    }

    /// All of `parts` at once.
    pub fn intersection(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut all: Vec<Self> = Vec::new();
        for part in parts {
            if !all.contains(&part) {
                all.push(part.bounded());
            }
        }
        if all.len() > 1 { Self::Intersection(all.into()) } else { all.pop().unwrap_or(Self::Unknown) }
    }

    /// The arms of a union; any other type is its only arm.
    pub fn arms(&self) -> &[Self] {
        match self {
            Self::Union(arms) => arms,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether it says nothing about the members that a value has.
    pub fn is_vague(&self) -> bool {
        matches!(self, Self::Unknown | Self::Never | Self::Null | Self::Variable(_))
    }

    /// Whether `test` holds for this type or for any type within it.
    pub fn any(&self, test: &mut dyn FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Instance(_, bindings) | Self::Alias(_, bindings) | Self::Deferred(_, bindings) => {
                    bindings.iter().any(|(_, bound)| bound.any(test))
                }
                Self::Class(inner) => inner.any(test),
                Self::Function(signatures) => {
                    signatures.iter().flat_map(|it| it.bindings.iter()).any(|(_, bound)| bound.any(test))
                }
                Self::Tuple(parts) | Self::Union(parts) | Self::Intersection(parts) => {
                    parts.iter().any(|part| part.any(test))
                }
                _ => false,
            }
    }

    /// Whether inference has yet to solve some part of it.
    pub fn has_variables(&self) -> bool {
        self.any(&mut |inner| matches!(inner, Self::Variable(_)))
    }

    fn bounded(self) -> Self {
        let mut weight = 0;
        let is_heavy = self.any(&mut |_| {
            weight += 1;
            weight > MAX_WEIGHT
        });
        match self {
            _ if !is_heavy => self,
            Self::Instance(symbol, _) => Self::Instance(symbol, Bindings::default()),
            _ => Self::Unknown,
        }
    }
}
