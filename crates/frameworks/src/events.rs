//! How frameworks send events and jobs, and how they register what receives them.
//!
//! A [`Bus`] lists the calls that send and the ways to receive. Each says where the [`Part`]s of its key are
//! written. A message reaches a receiver of the same bus if their keys agree part by part.
//!
//! ```text
//! @InjectQueue("mail") queue;  queue.add("welcome", …)       key: "mail", "welcome"
//! @Processor("mail") class …   @Process("welcome") greet()   key: "mail", "welcome"
//! ```

use crate::FRAMEWORKS;

/// One library's way to carry messages.
pub struct Bus {
    /// Buses of one name exchange messages, as a broker's clients in several languages do.
    pub name: &'static str,
    /// What it carries.
    pub cargo: Cargo,
    /// The languages of its users.
    pub languages: &'static [&'static str],
    /// Words of which a project that uses it has one.
    pub markers: &'static [&'static str],
    /// The modules that its names come from.
    pub libraries: &'static [&'static str],
    /// The calls that send.
    pub sends: &'static [Send],
    /// The ways to register a receiver.
    pub receives: &'static [Receive],
    /// The calls that have messages passed on under another key.
    pub relays: &'static [Relay],
    /// Whether a receiver of a type is sure to get its subtypes.
    pub delivers_subtypes: bool,
    /// Whether `*` and `#` in a receiver's key are sure to stand for one word and for any number.
    pub has_wildcards: bool,
}

/// What a bus carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cargo {
    /// Events, signals and requests within a process.
    Events,
    /// Jobs, and messages that go through a broker.
    Jobs,
    /// Calls of another process's functions.
    Calls,
}

/// Some of a library's functions, methods or decorators.
#[derive(Clone, Copy)]
pub struct Names {
    /// Their names.
    pub names: &'static [&'static str],
    /// What a method's object must be an instance of, or be made by. Empty if anything of the library will do.
    pub on: &'static [&'static str],
    /// The fewest and the most arguments.
    pub arguments: (usize, usize),
}

/// A call that sends.
pub struct Send {
    /// What is called.
    pub call: Names,
    /// Its key.
    pub key: &'static [Part],
    /// The call is not known by its library, and sends something only if its key has a receiver.
    pub needs_receiver: bool,
}

/// A way to register a receiver.
pub struct Receive {
    /// How it is written.
    pub by: Registration,
    /// Its key.
    pub key: &'static [Part],
}

/// How a receiver is registered.
pub enum Registration {
    /// It carries a decorator.
    Decorator(Names),
    /// Its class carries a decorator, and it has one of these names or decorators.
    ClassDecorator(Names, &'static [&'static str]),
    /// Its class inherits from one of the first names, and it has one of the second.
    Base(&'static [&'static str], &'static [&'static str]),
    /// It is this argument of a call.
    Call(Names, Argument),
}

/// A call after which what is sent under one key also arrives under another.
pub struct Relay {
    /// What is called.
    pub call: Names,
    /// The key that it listens to.
    pub from: &'static [Part],
    /// The key that it passes on under.
    pub to: &'static [Part],
}

/// Where a call or a decorator has a value. Each item of a list counts.
#[derive(Clone, Copy)]
pub struct Argument {
    /// Its place among the arguments without a name.
    pub position: Position,
    /// Its names, as an argument or in an object that stands at the position.
    pub keys: &'static [&'static str],
}

/// A place among the arguments without a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// From 0.
    At(usize),
    /// The last.
    Last,
    /// Each.
    All,
    /// It must be named.
    Nowhere,
}

/// One part of a key. It may have several values, or none if it is not written.
pub enum Part {
    /// It agrees with everything.
    Any,
    /// These texts.
    Fixed(&'static [&'static str]),
    /// The text of an argument.
    Text(Argument),
    /// The class that an argument is, or is an instance of.
    Type(Argument),
    /// The object that an argument is.
    Object(Argument),
    /// The name in the declaration of the bean that an argument is: the first argument of one of these calls.
    Bean(Argument, &'static [&'static str]),
    /// The object whose method is called.
    Subject,
    /// The function whose method is called.
    SubjectFunction,
    /// The model of the instance, manager or query whose method is called.
    SubjectModel,
    /// The receiving function.
    Function,
    /// Its name.
    Name,
    /// Its name after that of its module.
    QualifiedName,
    /// The type of its first parameter.
    ParameterType,
    /// A part that is written at a related call or decorator of one of these names: one that made or
    /// decorates the object, another call on it, one within the arguments, or a decorator of the class.
    Of(&'static [&'static str], &'static Part),
    /// The argument after this string, in a call of the same function: `put("x-dead-letter-exchange", name)`.
    Setting(&'static str),
    /// The first of these that is written.
    First(&'static [Part]),
    /// All of these.
    Each(&'static [Part]),
    /// It is not known.
    Unknown,
}

impl Bus {
    pub(crate) const EMPTY: Self = Self {
        name: "",
        cargo: Cargo::Events,
        languages: &[],
        markers: &[],
        libraries: &[],
        sends: &[],
        receives: &[],
        relays: &[],
        delivers_subtypes: false,
        has_wildcards: false,
    };
}

impl Names {
    pub(crate) const fn on(self, on: &'static [&'static str]) -> Self {
        Self { on, ..self }
    }

    pub(crate) const fn taking(self, fewest: usize, most: usize) -> Self {
        Self { arguments: (fewest, most), ..self }
    }

    pub(crate) const fn sends(self, key: &'static [Part]) -> Send {
        Send { call: self, key, needs_receiver: false }
    }

    pub(crate) const fn may_send(self, key: &'static [Part]) -> Send {
        Send { call: self, key, needs_receiver: true }
    }

    pub(crate) const fn decorates(self, key: &'static [Part]) -> Receive {
        Receive { by: Registration::Decorator(self), key }
    }

    pub(crate) const fn decorates_class(
        self,
        methods: &'static [&'static str],
        key: &'static [Part],
    ) -> Receive {
        Receive { by: Registration::ClassDecorator(self, methods), key }
    }

    pub(crate) const fn registers(self, function: Argument, key: &'static [Part]) -> Receive {
        Receive { by: Registration::Call(self, function), key }
    }
}

impl Argument {
    pub(crate) const LAST: Self = Self { position: Position::Last, keys: &[] };
    pub(crate) const ALL: Self = Self { position: Position::All, keys: &[] };

    pub(crate) const fn or(self, keys: &'static [&'static str]) -> Self {
        Self { keys, ..self }
    }
}

pub(crate) const SCRIPTS: &[&str] = &["javascript", "typescript", "vue", "svelte", "astro"];
/// The text of the first argument.
pub(crate) const FIRST_TEXT: Part = Part::Text(at(0));
pub(crate) const EMPTY_TEXT: Part = Part::Fixed(&[""]);

pub(crate) const fn names(names: &'static [&'static str]) -> Names {
    Names { names, on: &[], arguments: (0, usize::MAX) }
}

pub(crate) const fn at(position: usize) -> Argument {
    Argument { position: Position::At(position), keys: &[] }
}

pub(crate) const fn named(keys: &'static [&'static str]) -> Argument {
    Argument { position: Position::Nowhere, keys }
}

/// The buses of all frameworks.
pub fn buses() -> impl Iterator<Item = &'static Bus> {
    FRAMEWORKS.iter().flat_map(|it| it.buses)
}
