//! Whether a symbol has a name to change, and may take the new one.

use crowfly_facts::{Flags, Kind};
use crowfly_resolve::Symbol;

use super::{Refusal, naming};
use crate::{Analysis, protobuf};

pub(super) fn admit(analysis: &Analysis<'_>, symbol: Symbol, new: &str) -> Result<(), Refusal> {
    let view = analysis.view;
    let (facts, definition, old) = (view.facts(symbol.file), view.definition(symbol), view.name(symbol));
    if let Some(declared) = protobuf::naming(analysis, symbol) {
        return Err(Refusal::Protobuf(declared));
    }
    let naming = naming(view, symbol.file).ok_or(Refusal::Untyped(symbol))?;
    if definition.kind == Kind::Constructor {
        return Err(Refusal::Constructor(symbol));
    }
    let token = view.source(symbol.file).text.get(definition.offset as usize..).unwrap_or_default();
    let is_spelled = token.trim_start_matches(['"', '\'']).trim_start_matches("r#").starts_with(old);
    if definition.flags.contains(Flags::UNSPELLED) || !is_spelled || !old.contains(char::is_alphabetic) {
        return Err(Refusal::Nameless(symbol));
    }
    if definition.kind == Kind::Module && definition.members.is_none() {
        return Err(Refusal::Module(symbol));
    }
    if new == old {
        return Err(Refusal::SameName);
    }
    // The `#` of a private name is part of its declaration, so it neither comes nor goes.
    let bare = if old.starts_with('#') { new.strip_prefix('#') } else { Some(new) };
    if !bare.is_some_and(|it| naming.is_identifier(it) && it.len() <= crowfly_text::LONGEST_WORD) {
        return Err(Refusal::NoIdentifier(symbol));
    }
    let is_member = facts.member_of(symbol.id).is_some() && !is_also_a_variable(analysis, symbol);
    if if is_member { naming.is_keyword_for_members(new) } else { naming.is_keyword(new) } {
        return Err(Refusal::Keyword(symbol));
    }
    Ok(())
}

/// Whether a parameter declares the field.
fn is_also_a_variable(analysis: &Analysis<'_>, field: Symbol) -> bool {
    let mut all = analysis.view.facts(field.file).definitions();
    all.any(|(_, it)| it.stands_for == Some(field.id) && it.kind == Kind::Parameter)
}
