//! The MVVM toolkit: the properties and commands that its generators add to a partial class.
//! See <https://learn.microsoft.com/dotnet/communitytoolkit/mvvm/generators/overview>.

use crowfly_facts::{Builder, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, RelationKind};

use crate::{Framework, imports};

pub(crate) const FRAMEWORK: Framework = Framework { languages: &["c#"], extend, ..Framework::EMPTY };

const OBSERVABLE: &str = "ObservableProperty";
const COMMAND: &str = "RelayCommand";

fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    if !facts.has_name(OBSERVABLE) && !facts.has_name(COMMAND) {
        return facts;
    }
    // A global using may import the attributes, so all that the file can tell is that they are not its own.
    let marked = facts.decorated().filter(|&(id, it)| {
        facts.member_of(id).is_some_and(|class| facts[class].flags.contains(Flags::PARTIAL))
            && !imports::possible(&facts, it.expression).is_empty()
    });
    let (mut observables, mut commands) = (Vec::new(), Vec::new());
    for (id, attribute) in marked {
        match (&facts[attribute.name], facts[id].kind) {
            (OBSERVABLE, Kind::Field | Kind::Property) => observables.push(id),
            (COMMAND, Kind::Method) => {
                commands.push((id, "Command"));
                let can_cancel = facts
                    .references_in(attribute.span)
                    .iter()
                    .any(|it| &facts[it.name] == "IncludeCancelCommand");
                commands.extend(can_cancel.then_some((id, "CancelCommand")));
            }
            _ => {}
        }
    }
    let mut out = facts.reopen();
    observables.into_iter().for_each(|id| observable(&mut out, id));
    commands.into_iter().for_each(|(id, ending)| command(&mut out, id, ending));
    out.finish()
}

/// `_degrees` and `m_degrees` give `Degrees`, whose setter calls `OnDegreesChanged` if the class has that.
fn observable(out: &mut Builder, member: DefId) {
    let own = &out.facts()[out[member].name];
    let mut letters = own.strip_prefix("m_").unwrap_or(own).trim_start_matches('_').chars();
    let name: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    if let Some(property) = generate(out, member, &name) {
        out[property].declared = out[member].declared;
    }
    let Some(class) = out.facts().member_of(member) else { return };
    let (subject, instance) = (out.add(Expr::Definition(member)), out.add(Expr::This(class)));
    for hook in ["Changing", "Changed"].map(|it| format!("On{name}{it}")) {
        let method = out.member(instance, &hook, Namespaces::METHOD);
        out.relate(RelationKind::Query, subject, method);
        let hook = out.intern(&hook);
        if let Some(id) = out.binding_in(out[member].scope, hook) {
            out[id].flags |= Flags::CALLED_IMPLICITLY;
        }
    }
}

/// `Save`, `OnSave` and `SaveAsync` give `SaveCommand`.
fn command(out: &mut Builder, method: DefId, ending: &str) {
    let own = &out.facts()[out[method].name];
    let stem =
        own.strip_prefix("On").filter(|it| it.starts_with(|it: char| !it.is_lowercase())).unwrap_or(own);
    let is_async = out[method].declared.is_some_and(|it| it != ExprId::NULL);
    let name = format!("{}{ending}", stem.strip_suffix("Async").filter(|_| is_async).unwrap_or(stem));
    if let Some(property) = generate(out, method, &name) {
        out[property].declared = Some(out.builtin("IRelayCommand"));
    }
}

/// None if the class has the name already.
fn generate(out: &mut Builder, written: DefId, name: &str) -> Option<DefId> {
    // Mostly XAML binds to it.
    out[written].flags |= Flags::CALLED_IMPLICITLY;
    let (scope, interned) = (out[written].scope, out.intern(name));
    if out.binding_in(scope, interned).is_some() {
        return None;
    }
    let id = out.define_in(scope, name, Kind::Property, out[written].offset);
    (out[id].flags, out[id].namespaces) = (Flags::UNSPELLED, Namespaces::VALUE);
    out[id].stands_for = Some(written);
    Some(id)
}
