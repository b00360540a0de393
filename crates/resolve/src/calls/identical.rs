//! A short cut among very many overloads, as generated visitors and serialisers have.
//!
//! Where overloads are chosen by type, one whose parameters have just the arguments' classes beats each of its
//! siblings that takes other classes (JLS 15.12.2.5, C# 12.6.4.5, C++ [over.ics.rank]). So those need not be tried.

use std::rc::Rc;

use crowfly_facts::{DefId, Expr, Flags, Kind};
use smallvec::SmallVec;

use super::Slot;
use super::overloads::MAX_CANDIDATES;
use crate::Symbol;
use crate::context::Evaluator;
use crate::types::{Signature, Site, Type};

impl<'p> Evaluator<'_, 'p> {
    pub(super) fn without_outmatched(&self, mut all: Vec<Signature<'p>>, call: Site) -> Vec<Signature<'p>> {
        if all.len() <= MAX_CANDIDATES || !self.dialect.overloads_are_symbols {
            return all;
        }
        let classes = Vec::from_iter(all.iter().map(|it| self.parameter_classes(it.symbol)));
        let Some(given) = self.argument_classes(call) else { return all };
        let Some(identical) = classes.iter().position(|it| it.as_deref() == Some(&given)) else { return all };
        let home = |it: Symbol| (it.file, self.definition(it).scope);
        let (own, mut classes) = (home(all[identical].symbol), classes.into_iter());
        all.retain(|it| {
            classes.next().flatten().is_none_or(|classes| *classes == *given || home(it.symbol) != own)
        });
        all
    }

    fn argument_classes(&self, call: Site) -> Option<SmallVec<[Symbol; 4]>> {
        let facts = self.facts(call.file);
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[call.id] else {
            return None;
        };
        // The type of a lambda waits for this very choice.
        let is_lambda = |it: &crowfly_facts::Argument| matches!(facts[it.value], Expr::Definition(_));
        if facts[arguments].iter().any(is_lambda) {
            return None;
        }
        let arguments = self.arguments(call);
        arguments
            .iter()
            .map(|it| self.plain_class(&it.value).filter(|_| matches!(it.slot, Slot::Position(_))))
            .collect()
    }

    /// None unless each parameter takes one instance of a class of the workspace.
    fn parameter_classes(&self, function: Symbol) -> Option<Rc<[Symbol]>> {
        self.memoise(
            &self.state.memos.parameter_classes,
            function,
            || None,
            || {
                let facts = self.facts(function.file);
                let class = |&id: &DefId| {
                    let parameter = &facts[id];
                    let is_plain = parameter.kind == Kind::Parameter
                        && !parameter.flags.intersects(Flags::VARIADIC | Flags::RECEIVER);
                    self.plain_class(
                        &self.annotation(function.site(parameter.declared.filter(|_| is_plain)?)),
                    )
                };
                facts[facts[function.id].parameters].iter().map(class).collect()
            },
        )
    }

    fn plain_class(&self, subject: &Type<'p>) -> Option<Symbol> {
        match self.expand(subject) {
            Type::Instance(class, _)
                if self.is_ours(class) && self.definition(class).type_parameters.is_empty() =>
            {
                Some(class)
            }
            _ => None,
        }
    }
}
