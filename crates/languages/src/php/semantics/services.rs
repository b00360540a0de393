//! Laravel's service container, and the facades that pass calls on to it: <https://laravel.com/docs/facades>.
//!
//! A provider offers what it binds to a name as a [service](LinkKind::Service).

use crowfly_facts::{Expr, KeyKind, LinkKind, Namespaces};
use crowfly_resolve::semantics::{Meaning, Reach, Site, Type};
use crowfly_resolve::{Evidence, Symbol};

use super::Php;

const FACADES: &str = "Illuminate.Support.Facades";
/// The functions of the stubs that make the service which their first argument names.
const MAKERS: [&str; 4] = ["app", "make", "makeWith", "resolve"];
/// The method of the stubs that gives the signed-in user, and the service that the classes of users are offered as.
const USER: &str = "user";

impl<'p> Php<'_, 'p> {
    /// The value of a call that asks for a service by name. None for any other call.
    pub(super) fn service_made(&self, call: Site) -> Option<Type<'p>> {
        let facts = self.facts(call.file);
        let Expr::Call { callee, arguments } = facts[call.id] else { return None };
        let name =
            match (&facts[facts.last_name(callee)?], facts[arguments].first().map(|it| facts[it.value])) {
                (USER, _) => "$user",
                (maker, Some(Expr::Literal { text, .. })) if MAKERS.contains(&maker) => &facts[text],
                _ => return None,
            };
        let meaning = self.meaning(call.with(callee));
        let is_laravels = meaning.is_found() && meaning.places().all(|it| self.is_stub(it));
        is_laravels.then(|| self.service(name))
    }

    fn service(&self, name: &str) -> Type<'p> {
        let key = LinkKind::Service.key(name);
        let files = self.project.files_with_key(KeyKind::Offers, &key);
        let offers =
            files.iter().flat_map(|&file| self.facts(file).offered(&key).map(move |id| Site { file, id }));
        let made = |site| match self.value(site) {
            Type::Class(instance) => self.forget_variables(&instance),
            factory @ Type::Function(_) => self.result_with(&factory, &[]),
            instance => instance,
        };
        match Type::union(offers.map(made)) {
            Type::Never => Type::Unknown,
            found => found,
        }
    }

    /// The object that a facade of the project or of an installed package passes calls on to.
    pub(super) fn facade_root(&self, class: Symbol) -> Option<Type<'p>> {
        self.stubbed_ancestor(class, FACADES, "Facade")?;
        let accessor =
            self.nearest(class, "getFacadeAccessor", Namespaces::METHOD).filter(|&it| self.is_ours(it))?;
        Some(match self.value(accessor.site(self.definition(accessor).value?)) {
            Type::Literal(_, name) => self.service(name),
            Type::Class(instance) => self.forget_variables(&instance),
            other => other,
        })
    }

    /// An application lists its facades as global aliases, nearly always under their own names.
    pub(super) fn facade_alias(&self, name: &'p str) -> Option<Meaning<'p>> {
        let is_facade = |&&class: &&Symbol| {
            let facts = self.facts(class.file);
            facts[facts[class.id].bases]
                .iter()
                .any(|&it| facts.last_name(it).is_some_and(|it| &facts[it] == "Facade"))
        };
        let facade = *self.candidates(name, Namespaces::TYPE, Reach::TopLevel).iter().find(is_facade)?;
        Some(self.unproven(Meaning::of([facade]), Evidence::Inferred))
    }
}
