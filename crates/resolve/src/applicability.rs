//! What rules an overload out apart from its arguments' types, where overloads are ranked: how the
//! arguments are passed, and what its type parameters demand.

use crowfly_facts::{ArgumentKind, Expr, Flags};

use crate::Symbol;
use crate::evaluator::Evaluator;
use crate::inference::Inference;
use crate::overloads::Fit;
use crate::types::{Bindings, Signature, Site, Type};

impl<'p> Evaluator<'p> {
    /// Whether just those arguments are passed by reference that the parameters want so. The first
    /// `skipped` parameters have no argument in the list.
    pub(crate) fn is_passed_as_declared(
        &self,
        signature: &Signature<'p>,
        call: Site,
        skipped: usize,
    ) -> bool {
        let facts = self.facts(call.file);
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[call.id] else {
            return true;
        };
        facts[arguments].iter().zip(self.parameters(signature).skip(skipped)).all(|(argument, parameter)| {
            let flags = self.definition(parameter).flags;
            match argument.kind {
                ArgumentKind::Positional => {
                    !flags.contains(Flags::BY_REFERENCE) || flags.contains(Flags::READ_ONLY)
                }
                ArgumentKind::ByReference => flags.contains(Flags::BY_REFERENCE),
                _ => true,
            }
        })
    }

    /// Whether it has a type parameter for each type argument that is written at `callee`.
    pub(crate) fn takes_type_arguments(&self, signature: &Signature<'p>, callee: Site) -> bool {
        !matches!(self.expression(callee), Expr::Apply { .. })
            || self.type_parameters(signature.symbol).len() == self.type_arguments(Some(callee)).count()
    }

    /// Whether the type arguments, written or inferred, are what their parameters demand.
    pub(crate) fn meets_constraints(&self, signature: &Signature<'p>, inference: &Inference<'p>) -> Fit {
        Fit::of_all(self.type_parameters(signature.symbol).iter().map(|&parameter| {
            match (signature.bindings.get(parameter), inference.get(parameter)) {
                (Some(written), _) => self.suits_as_written(&self.expand(written), parameter),
                // Its bounds are checked where the argument is.
                (None, Some(inferred)) => Fit::when(!self.is_barred(inferred, parameter)),
                (None, None) => Fit::Yes,
            }
        }))
    }

    fn suits_as_written(&self, argument: &Type<'p>, parameter: Symbol) -> Fit {
        let within = |bound: Type<'p>| match bound {
            Type::Instance(class, _) => match self.fit(argument, &Type::Instance(class, Bindings::default()))
            {
                // A prelude leaves out some supertypes.
                Fit::No if self.is_prelude(class) => Fit::Maybe,
                fit => fit,
            },
            _ => Fit::Maybe,
        };
        Fit::of_all(self.bases(parameter).map(within)).min(Fit::when(!self.is_barred(argument, parameter)))
    }

    fn is_barred(&self, argument: &Type<'p>, parameter: Symbol) -> bool {
        let Type::Instance(class, _) = self.expand(argument) else { return false };
        self.has_flag(class, Flags::STACK_ONLY) && !self.has_flag(parameter, Flags::STACK_ONLY)
            || self.has_flag(parameter, Flags::VALUE_TYPE) && !self.is_value_type(argument)
    }
}
