//! The few ways in which frameworks declare routes.

use crowfly_facts::{ExprId, FileFacts};

use super::{Slot, Verb};

type Words = &'static [&'static str];

/// What declares a route.
pub enum Declaration {
    /// Calls and decorators on a router: `orders.get("/x", show)`.
    Routers(Routers),
    /// Items of lists that include each other: `urlpatterns = [path("x/", show)]`.
    Lists(Lists),
    /// Calls within the lambdas of other calls: `route("/x") { get { … } }`.
    Blocks(Blocks),
    /// Decorators on a class and its methods.
    Controllers(&'static Controllers),
    /// The path of a file.
    Files(&'static [FileRoutes]),
    /// The keys of nested objects: `router({ orders: router({ show }) })`.
    Procedures(Procedures),
    /// The option `google.api.http` of an `rpc`.
    Gateway,
    /// Code that says all of a route in one file, so that the framework can list that file's routes.
    Listed(fn(&FileFacts) -> Vec<Listed<'_>>),
    /// The same, where a file may load others under a prefix.
    Grouped(fn(&FileFacts) -> super::Grouped<'_>),
}

/// A route that a framework has worked out from one file.
pub struct Listed<'f> {
    /// Where it is declared.
    pub offset: u32,
    /// In capitals. Empty if it takes all.
    pub methods: Vec<&'static str>,
    /// With all its prefixes.
    pub path: &'f str,
    /// What code knows it by.
    pub name: Option<&'f str>,
    /// How its handler is reached.
    pub handler: ExprId,
}

/// Routers that are made, added to and mounted by calls.
pub struct Routers {
    /// What can be done with one. The first with a name counts.
    pub verbs: &'static [Verb],
    /// The makers of routers that answer nothing until they are mounted.
    pub parts: Words,
    /// The types of whole applications. A parameter of such a type has no prefix.
    pub applications: Words,
    /// The customary names of a router, for an untyped parameter that nothing is seen to fill.
    pub customary: Words,
    /// Whether a route's path starts with a slash, which tells it from a lookup in a map.
    pub is_rooted: bool,
    /// The type of the items of a [collected](super::Action::Collect) list.
    pub item_type: &'static str,
    /// The method of a value that handles requests itself.
    pub serving_method: &'static str,
    /// A library that mounts each file below a folder under the names of the folders between, and that folder.
    pub loader: Option<(&'static str, &'static str)>,
}

impl Routers {
    pub(crate) const NONE: Self = Self {
        verbs: &[],
        parts: &[],
        applications: &[],
        customary: &[],
        is_rooted: false,
        item_type: "",
        serving_method: "",
        loader: None,
    };
}

/// Lists of routes that include each other.
pub struct Lists {
    /// What makes an item.
    pub verbs: &'static [Verb],
    /// The variable that holds a module's list.
    pub variable: &'static str,
    /// The methods that give a list to a library, which mounts it.
    pub providers: Words,
    /// The function that stands for another list in the place of a handler.
    pub include: &'static str,
    /// Its argument with the namespace.
    pub namespace: Slot,
    /// The variable that holds a module's namespace.
    pub namespace_variable: &'static str,
    /// The attribute by which a router gives its list.
    pub attribute: &'static str,
    /// The function that puts its items under a language, and the regular expression of that prefix.
    pub localiser: (&'static str, &'static str),
    /// The setting that names the outermost module.
    pub root_setting: &'static str,
}

/// Calls that take a lambda, which is a handler or holds more of them.
pub struct Blocks {
    /// What adds a route, or a group of them.
    pub verbs: &'static [Verb],
    /// The function whose lambda has no prefix.
    pub outermost: &'static str,
    /// The decorator of a class that stands for a path as a type argument.
    pub resource: &'static str,
}

/// Classes whose methods are routes.
pub struct Controllers {
    /// The decorators of a method.
    pub verbs: &'static [Verb],
    /// The decorators that give a class its prefix.
    pub groups: &'static [Verb],
    /// A class serves the routes that it inherits only with one of these decorators. Empty if any does.
    pub servers: Words,
    /// The decorators of an interface whose mappings are requests that it sends.
    pub clients: &'static [Verb],
    /// How the decorators end that make an interface such a client by themselves.
    pub client_ending: Option<&'static str>,
    /// How a method's path starts if it ignores the prefix of its class.
    pub absolute: Words,
    /// What is set for a whole application.
    pub globals: Option<Globals>,
    /// How the methods without a path are reached.
    pub conventional: Option<Conventional>,
    /// The files of settings beside the source, and the last words of the keys that give all routes a prefix.
    pub prefix_settings: (Words, Words),
}

impl Controllers {
    pub(crate) const NONE: Self = Self {
        verbs: &[],
        groups: &[],
        servers: &[],
        clients: &[],
        client_ending: None,
        absolute: &[],
        globals: None,
        conventional: None,
        prefix_settings: (&[], &[]),
    };
}

/// The calls that put a prefix and a version before all routes of an application.
pub struct Globals {
    /// What makes an application.
    pub factory: &'static str,
    /// What makes it serve.
    pub listen: &'static str,
    /// Sets the prefix. Its target lists the paths that do without.
    pub prefix: Verb,
    /// Turns versions on. Its path is the text before a version, and its target the default version.
    pub versioning: Verb,
    /// Its argument that says where the version is, and the value for the path.
    pub in_path: (Slot, &'static str),
    /// The text before a version, if the call gives none.
    pub version_prefix: &'static str,
    /// The decorator of a method's version, and the argument of a class's.
    pub version: (&'static str, Slot),
    /// The version of a route that has none in its path.
    pub neutral: &'static str,
    /// The class whose calls give modules their prefixes.
    pub module_router: &'static str,
    /// The keys of a path, a module and the children in such a call, and of a module's controllers.
    pub module_keys: [&'static str; 4],
}

/// Paths with tokens for the names of a class and a method, as `[controller]/[action]`.
pub struct Conventional {
    /// How the name of such a class ends.
    pub class_ending: &'static str,
    /// What is dropped from the end of a method's name.
    pub method_ending: &'static str,
    /// The calls that give the pattern for the methods without a path.
    pub patterns: &'static [Verb],
    /// The pattern of such a call without arguments.
    pub default_pattern: &'static str,
    /// The tokens for the area, the class and the method, each with the decorator that gives its value.
    pub tokens: [(&'static str, &'static str); 3],
    /// The decorator of a public method that is no route.
    pub exempt: &'static str,
}

/// Files that are routes by where they are.
#[derive(Clone, Copy)]
pub struct FileRoutes {
    /// The dependency of the package that they are in.
    pub package: &'static str,
    /// The folders of that package that hold them.
    pub folders: Words,
    /// What stands before their paths.
    pub prefix: &'static str,
    /// The name of such a file without its extension. None if any file is one, and its name ends the path.
    pub stem: Option<&'static str>,
    /// Which of its exports are handlers.
    pub serves: Serves,
    /// How the names of files and folders start that hold no routes.
    pub private: Words,
    /// How the names of folders start that are no part of a path.
    pub groups: Words,
    /// The package's file of settings without its extension, and the key that gives all routes a prefix.
    pub prefix_setting: Option<(&'static str, &'static str)>,
}

/// Which exports of a file are handlers.
#[derive(Clone, Copy)]
pub enum Serves {
    /// Those named after a method: `GET`.
    ByMethod,
    /// This one, for these methods. Each entry of an object is a handler.
    Export(&'static str, Words),
    /// The default one, for the method that ends the file's name or else for all: `orders.get.ts`.
    ByEnding,
}

/// Functions that are reached by a dotted path.
pub struct Procedures {
    /// What makes a router of an object.
    pub router: &'static str,
    /// What makes one router of several.
    pub merge: &'static str,
    /// What makes a procedure of a function, and the method that calls it.
    pub kinds: &'static [(&'static str, &'static str)],
    /// The segment that the URL of its endpoint customarily has.
    pub endpoint: &'static str,
}

/// Classes that have a method for each HTTP method.
pub struct Views {
    /// Makes a handler of such a class. It may be given a map from HTTP methods to the class's own.
    pub adapter: &'static str,
    /// The library's base classes, with the methods that each has. An unlisted one may have any.
    pub bases: &'static [(Words, Words)],
    /// How the names of the methods start that a base class calls.
    pub hooks: Words,
    /// How a class that is [registered](super::Action::Register) becomes routes.
    pub actions: Option<Actions>,
}

/// The routes of a class that stands for a collection and its items.
pub struct Actions {
    /// The methods for the collection, each after its HTTP method, and how their route's name ends.
    pub collection: (&'static [(&'static str, &'static str)], &'static str),
    /// The same for one item.
    pub item: (&'static [(&'static str, &'static str)], &'static str),
    /// The decorator of a further method. Its target says whether that is for one item.
    pub extra: Verb,
    /// The attributes that name an item's parameter, and its name without them.
    pub parameter: (Words, &'static str),
    /// The attribute with that parameter's regular expression, and the expression without it.
    pub expression: (&'static str, &'static str),
    /// The attribute whose first name is the model, after which the routes are named by default.
    pub rows: &'static str,
    /// The router's argument that says whether paths end in a slash.
    pub trailing_slash: Slot,
}
