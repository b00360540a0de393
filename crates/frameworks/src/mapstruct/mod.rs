//! MapStruct: the paths in `@Mapping`, and the properties that a mapper copies by their names.
//!
//! See <https://mapstruct.org/documentation/stable/reference/html/#defining-mapper>.

mod conventions;

use crowfly_facts::{Builder, DefId, Expr, ExprId, FileFacts, Flags, Namespaces, RelationKind, Role};

use crate::Framework;
use crate::annotations::{Annotations, Word, annotated, held_type, name_of};

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["java"], extend, conventions: conventions::CONVENTIONS, ..Framework::EMPTY };

const PACKAGES: &[&str] = &["org.mapstruct"];

/// A method whose body MapStruct writes.
struct Method {
    id: DefId,
    annotations: Annotations,
    /// The type that it fills.
    target: ExprId,
    /// The parameters that it reads.
    sources: Vec<DefId>,
}

fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    if !facts.has_name("mapstruct") {
        return facts;
    }
    let mappers =
        annotated(&facts, PACKAGES).into_iter().filter(|it| it.1.find(&["Mapper", "MapperConfig"]).is_some());
    let members =
        mappers.filter_map(|(id, _)| facts[id].members).flat_map(|scope| facts.definitions_in(scope));
    let methods = Vec::from_iter(members.filter_map(|&id| Method::read(&facts, id)));
    let mut out = facts.reopen();
    for method in methods {
        method.paths(&mut out);
        method.copies(&mut out);
    }
    out.finish()
}

impl Method {
    fn read(facts: &FileFacts, id: DefId) -> Option<Self> {
        let method =
            Some(&facts[id]).filter(|it| it.kind.is_function() && it.flags.contains(Flags::ABSTRACT))?;
        let (mut target, mut sources) = (method.declared, Vec::new());
        for &parameter in &facts[method.parameters] {
            match Annotations::of(facts, parameter, PACKAGES).0.first() {
                Some(annotation) if annotation.name == "MappingTarget" => target = facts[parameter].declared,
                Some(_) => {}
                None => sources.push(parameter),
            }
        }
        Some(Self { id, annotations: Annotations::of(facts, id, PACKAGES), target: target?, sources })
    }

    fn paths(&self, out: &mut Builder) {
        let target = out.add(Expr::Instance(self.target));
        for mapping in self.annotations.all("Mapping") {
            for path in mapping.strings("target").chain(mapping.strings("dependsOn")) {
                path.refer_to_path(out, Role::Write, target);
            }
            mapping.strings("source").for_each(|it| self.source(out, it));
        }
    }

    /// A path starts at a property of the only source, or else at a parameter.
    fn source(&self, out: &mut Builder, path: &Word) {
        let words = path.split(&['.']);
        let Some((first, rest)) = words.split_first() else { return };
        let mut readings = Vec::new();
        if let [only] = self.sources[..] {
            let (expected, name) = (out.add(Expr::Definition(only)), out.intern(&first.text));
            readings.push(out.add(Expr::Key { expected, name }));
        }
        let parameter = self.sources.iter().find(|&&it| name_of(out.facts(), it) == first.text);
        readings.extend(parameter.map(|&it| out.add(Expr::Definition(it))));
        let mut value = out.first_known(readings.iter().copied());
        first.refer(out, Role::Read, value);
        if let [_, parameter] = readings[..] {
            // As a value, a key that is missing is null.
            value = out.union([readings[0], parameter]);
        }
        for word in rest {
            value = out.member(value, &word.text, Namespaces::VALUE);
            word.refer(out, Role::Read, value);
        }
    }

    fn copies(&self, out: &mut Builder) {
        if self.annotations.find(&["BeanMapping"]).is_some_and(|it| it.is("ignoreByDefault", true)) {
            return;
        }
        let method = out.add(Expr::Definition(self.id));
        let sources = Vec::from_iter(self.sources.iter().filter_map(|&it| out[it].declared));
        for declared in sources.into_iter().chain([self.target]) {
            out.relate(RelationKind::Copy, held_type(out.facts(), declared), method);
        }
    }
}
