//! The steps of a search for tests that no use shows: a framework's, a library's and the loading of a file.

use crowfly_facts::{KeyKind, Kind, Role};
use crowfly_resolve::{FileId, Project, Symbol};

use super::entries::{self, Occasion};
use super::{Distance, Node, Walk};
use crate::calls::{ImplicitCaller, implicit_caller};
use crate::usages::Use;
use crate::{Site, Verdict, links};

impl Walk<'_, '_> {
    /// What runs a symbol without naming it.
    pub(super) fn add_implicit_users(&mut self, symbol: Symbol, uses: &[Use], distance: Distance) {
        let (view, owner) = (self.analysis.view, self.analysis.resolver.owner(symbol));
        let is_product = |file| !view.is_test_file(file);
        let is_used = uses.iter().any(|it| it.role != Role::Import && is_product(it.site.file));
        let is_implicit = match (implicit_caller(self.analysis, symbol), owner) {
            (Some(ImplicitCaller::LibraryBase), Some(owner)) if is_used => {
                !entries::is_own_to_model(self.analysis, symbol, owner)
            }
            // A class that only tests construct may be one that a framework does.
            (caller, _) => caller.is_some() || !is_used && view.definition(symbol).kind == Kind::Constructor,
        };
        let (is_callable, is_class) = (view.has_calls(symbol), view.definition(symbol).kind.is_class());
        if view.is_named_as_its_file(symbol) {
            self.add_renderers(symbol, is_used, distance);
        } else if is_implicit && uses.iter().any(|it| view.snapshot.format(it.site.file).is_some()) {
            self.add_possible(entries::named_in_tests(self.analysis, symbol), distance);
        } else if !is_used && (is_class || is_callable) && owner.is_none() && is_product(symbol.file) {
            self.add_registrations(symbol, distance);
        }
        let holder = match owner.filter(|&it| view.is_ours(it) && view.definition(it).kind != Kind::Module) {
            Some(owner) if view.facts(symbol.file).is_local(symbol.id) => {
                return self.add(Node::Symbol(self.analysis.canonical(owner)), distance);
            }
            // Whoever has an instance may hand it to a library, and a field's initialiser runs for each.
            Some(owner) if is_implicit || uses.is_empty() || !is_callable && !is_class => {
                Node::Symbol(self.analysis.canonical(owner))
            }
            // A function that the product uses is decorated to be wrapped, not to be found.
            None if is_implicit && !(is_used && is_callable) || uses.is_empty() && !is_callable => {
                Node::File(symbol.file)
            }
            _ => return,
        };
        self.add(holder, distance.next(Verdict::Possible));
    }

    /// What may render a template by a name that it builds. One that nothing renders is a library's page.
    fn add_renderers(&mut self, template: Symbol, is_used: bool, distance: Distance) {
        let built = entries::built_names(self.analysis, template.file);
        if built.is_empty() && !is_used {
            self.add_occasion(template, Occasion::AnyRequest, distance);
        }
        self.add_possible(built, distance);
        self.add_possible(entries::named_in_tests(self.analysis, template), distance);
    }

    /// Adds what may run a function or a class that the product's code never names.
    fn add_registrations(&mut self, symbol: Symbol, distance: Distance) {
        let analysis = self.analysis;
        if !links::inboxes(analysis, symbol).is_empty() {
            return;
        }
        let paths = entries::dotted_paths(analysis, symbol);
        let (settings, others): (Vec<Site>, Vec<Site>) =
            paths.iter().partition(|it| entries::is_settings(analysis, it.file));
        self.add_possible(others, distance);
        let occasion = if settings.is_empty() {
            entries::by_decorator(analysis, symbol)
        } else {
            Some(Occasion::AnyRequest)
        };
        occasion.into_iter().for_each(|it| self.add_occasion(symbol, it, distance));
    }

    /// The files whose loading runs this one's top level.
    pub(super) fn add_loaders(&mut self, file: FileId, distance: Distance) {
        let (view, facts) = (self.analysis.view, self.analysis.view.facts(file));
        let mut loaders = self.analysis.importers(file);
        if loaders.iter().all(|&it| view.is_test_file(it)) {
            self.add_possible(entries::runs_by_name(self.analysis, file), distance);
        }
        // A request loads the file of its handler.
        if distance.steps == 0 {
            let handlers =
                view.symbols_in(file).into_iter().filter(|&it| entries::handles_requests(self.analysis, it));
            handlers.for_each(|it| self.add(Node::Symbol(it), distance.next(Verdict::Possible)));
        }
        let (folder, name) = view.path(file).split_at(view.path(file).rfind('/').map_or(0, |at| at + 1));
        if name == "conftest.py" {
            loaders.extend(view.snapshot.files_under(folder).into_iter().filter(|&it| view.is_test_file(it)));
        } else if let Some(package) = facts.package {
            let siblings = view.snapshot.files_with_key(KeyKind::Package, &facts[package]);
            loaders.extend(siblings.iter().filter(|&&it| view.is_test_file(it)));
        }
        loaders.into_iter().for_each(|loader| self.add(Node::File(loader), distance.next(Verdict::Possible)));
    }
}
