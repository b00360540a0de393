//! The members of records that no source spells.

use crowfly_facts::{DefId, ExprId, Flags, Kind, Namespaces};
use rustc_hash::FxHashSet;

use super::CONSTRUCTOR;
use super::lower::Lowering;

impl Lowering<'_> {
    /// The accessors and the canonical constructor, unless the record spells them.
    pub(super) fn record_members(&mut self, record: DefId, components: &[DefId]) {
        let facts = self.out.facts();
        let later = (record.index()..facts.definitions().size_hint().0).map(DefId::new);
        let members = later.filter(|&id| Some(facts[id].scope) == facts[record].members);
        let has_constructor = members.clone().any(|member| self.is_canonical(member, components));
        let accessors =
            members.map(|id| &facts[id]).filter(|it| it.kind.is_function() && it.parameters.is_empty());
        let spelled: FxHashSet<_> = accessors.map(|it| it.name).collect();
        for &component in components {
            if !spelled.contains(&self.out[component].name) {
                self.accessor(component);
            }
        }
        if !has_constructor {
            let id = self.generate(CONSTRUCTOR, Kind::Constructor, record);
            self.out[id].parameters = self.out.definitions(components.iter().copied());
        }
    }

    fn accessor(&mut self, component: DefId) {
        let name = self.out.facts()[self.out[component].name].to_owned();
        let mut returned = self.out[component].declared.unwrap_or(ExprId::UNKNOWN);
        if self.out[component].flags.contains(Flags::VARIADIC) {
            returned = self.array_of(returned);
        }
        let id = self.generate(&name, Kind::Method, component);
        self.out[id].declared = Some(returned);
    }

    /// Defines a member of the current class, whose uses count as uses of `origin`.
    fn generate(&mut self, name: &str, kind: Kind, origin: DefId) -> DefId {
        let id = self.out.define(name, kind, self.out[origin].offset);
        self.out[id].flags = Flags::UNSPELLED;
        self.out[id].namespaces = Namespaces::METHOD;
        self.out[id].stands_for = Some(origin);
        id
    }

    /// A canonical constructor must repeat the names of the components.
    fn is_canonical(&self, member: DefId, components: &[DefId]) -> bool {
        let facts = self.out.facts();
        let spelled = |id: &DefId| (facts[*id].name, facts[*id].declared.and_then(|it| facts.last_name(it)));
        facts[member].kind == Kind::Constructor
            && facts[facts[member].parameters].iter().map(spelled).eq(components.iter().map(spelled))
    }
}
