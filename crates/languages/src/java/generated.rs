//! Members that no source spells, and those of records.

use crowfly_facts::{DefId, ExprId, Flags, Kind, Spaces};
use rustc_hash::FxHashSet;

use super::CONSTRUCTOR;
use super::lower::Lowering;

/// The names and arities of the methods that a class spells. One of them replaces a generated one.
pub(super) type Written = FxHashSet<(String, usize)>;

impl Lowering<'_> {
    /// Defines a member of the current class, whose uses count as uses of `origin`.
    pub(super) fn generate(&mut self, name: &str, kind: Kind, origin: DefId) -> DefId {
        let id = self.out.define(name, kind, self.out[origin].offset);
        self.out[id].flags = Flags::UNSPELLED;
        self.out[id].spaces = if kind.is_function() { Spaces::METHOD } else { Spaces::TYPE };
        self.out[id].stands_for = Some(origin);
        id
    }

    /// Generates a method, unless the class spells one like it. It takes the types of `fields`.
    pub(super) fn generate_method(
        &mut self,
        written: &Written,
        name: &str,
        origin: DefId,
        fields: &[DefId],
        returned: ExprId,
    ) -> Option<DefId> {
        if written.contains(&(name.to_owned(), fields.len())) {
            return None;
        }
        let id = self.generate(name, Kind::Method, origin);
        self.out[id].declared = Some(returned);
        self.out[id].parameters = self.out.definitions(fields.iter().copied());
        Some(id)
    }

    pub(super) fn generate_constructor(&mut self, class: DefId, fields: &[DefId]) {
        let id = self.generate(CONSTRUCTOR, Kind::Constructor, class);
        self.out[id].parameters = self.out.definitions(fields.iter().copied());
    }

    /// The members that `class` has so far.
    pub(super) fn members_of(&self, class: DefId) -> Vec<DefId> {
        let (count, _) = self.out.facts().definitions().size_hint();
        let later = (class.index()..count).map(DefId::new);
        later.filter(|&id| Some(self.out[id].scope) == self.out[class].members).collect()
    }

    pub(super) fn written_methods(&self, class: DefId) -> Written {
        let facts = self.out.facts();
        let methods =
            self.members_of(class).into_iter().map(|id| &facts[id]).filter(|it| it.kind.is_function());
        methods.map(|it| (facts[it.name].to_owned(), facts[it.parameters].len())).collect()
    }

    /// The accessors and the canonical constructor.
    pub(super) fn record_members(&mut self, record: DefId, components: &[DefId]) {
        let written = self.written_methods(record);
        for &component in components {
            let name = self.out.facts()[self.out[component].name].to_owned();
            let mut returned = self.out[component].declared.unwrap_or(ExprId::UNKNOWN);
            if self.out[component].flags.contains(Flags::VARIADIC) {
                returned = self.array_of(returned);
            }
            self.generate_method(&written, &name, component, &[], returned);
        }
        if !self.members_of(record).into_iter().any(|member| self.is_canonical(member, components)) {
            self.generate_constructor(record, components);
        }
    }

    /// A canonical constructor must repeat the names of the components.
    fn is_canonical(&self, member: DefId, components: &[DefId]) -> bool {
        let facts = self.out.facts();
        let spelled = |id: &DefId| (facts[*id].name, facts[*id].declared.and_then(|it| facts.last_name(it)));
        facts[member].kind == Kind::Constructor
            && facts[facts[member].parameters].iter().map(spelled).eq(components.iter().map(spelled))
    }
}
