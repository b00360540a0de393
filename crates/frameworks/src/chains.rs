//! Chains of calls, as query builders have them: `db.Model(&order).Where("total > ?", 9)`.

use crowfly_facts::{CallSite, Expr, ExprId, FileFacts, Written};

/// One call of a chain.
#[derive(Clone, Copy)]
pub(crate) struct Step<'f> {
    pub(crate) method: &'f str,
    /// What stands before the dot. Unknown if nothing does.
    pub(crate) receiver: ExprId,
    pub(crate) type_argument: Option<ExprId>,
    pub(crate) site: &'f CallSite,
}

impl<'f> Step<'f> {
    /// The call that an expression is, if that is of a name or a member.
    pub(crate) fn at(facts: &'f FileFacts, call: ExprId) -> Option<Self> {
        let (Expr::Call { mut callee, .. }, mut type_argument) = (facts[call], None) else { return None };
        // In Go, `G[T]` is first read as an index.
        if let Expr::FirstKnown(readings) = facts[callee] {
            callee = *facts[readings].last()?;
        }
        if let Expr::Apply { base, arguments } = facts[callee] {
            (callee, type_argument) = (base, facts[arguments].first().map(|it| it.value));
        }
        if let Expr::Extensible { member, .. } = facts[callee] {
            callee = member;
        }
        let receiver = if let Expr::Member { base, .. } = facts[callee] { base } else { ExprId::UNKNOWN };
        Some(Self {
            method: &facts[facts.last_name(callee)?],
            receiver,
            type_argument,
            site: facts.call(call)?,
        })
    }

    /// Every such call of a file.
    pub(crate) fn all(facts: &'f FileFacts) -> impl Iterator<Item = Self> {
        facts.calls().iter().filter_map(|it| Self::at(facts, it.expression))
    }

    pub(crate) fn arguments(&self, facts: &'f FileFacts) -> &'f [Written] {
        &facts[self.site.arguments]
    }

    /// The value of its first argument.
    pub(crate) fn first_value(&self, facts: &FileFacts) -> Option<ExprId> {
        let Expr::Call { arguments, .. } = facts[self.site.expression] else { return None };
        facts[arguments].first().map(|it| it.value)
    }
}
