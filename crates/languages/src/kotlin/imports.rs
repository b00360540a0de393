//! The package header and imports.

use crowfly_facts::{ExprId, Kind, Namespaces, Role, ScopeId};

use super::IMPORTED;
use super::lower::Lowering;
use super::syntax::{Node, Syntax};

impl<'t> Lowering<'t> {
    pub(super) fn package(&mut self, header: Option<Node<'t>>, own_package: ScopeId) {
        let words = Vec::from_iter(header.into_iter().flat_map(|it| it.all(Syntax::Word)));
        self.out.set_package(&join(&words));
        let package = self.package_name(&words);
        self.out.glob(own_package, package);
    }

    pub(super) fn import(&mut self, node: Node<'t>) {
        let words = Vec::from_iter(node.all(Syntax::Word));
        if node.child(Syntax::Star).is_some() {
            let source = self.qualified(&words);
            return self.out.glob(ScopeId::ROOT, source);
        }
        let Some((&last, qualifier)) = words.split_last() else { return };
        let owner = self.qualified(qualifier);
        let original = self.out.member(owner, last.text(), IMPORTED);
        self.refer(last, Role::Import, original, None);
        let name = node.child(Syntax::Label).unwrap_or(last);
        let alias = self.out.define_in(self.imports, name.text(), Kind::Alias, name.start());
        self.out[alias].namespaces = IMPORTED;
        self.out[alias].value = Some(original);
    }

    /// A package, or a class in one. Capitals only suggest where the package ends: a member that a package
    /// lacks is looked up as a package too.
    fn qualified(&mut self, words: &[Node<'t>]) -> ExprId {
        let length =
            words.iter().position(|it| it.text().starts_with(char::is_uppercase)).unwrap_or(words.len());
        let package = self.package_name(&words[..length]);
        words[length..].iter().fold(package, |base, &word| {
            let member = self.out.member(base, word.text(), Namespaces::TYPE);
            self.refer(word, Role::Import, member, None);
            member
        })
    }

    fn package_name(&mut self, words: &[Node<'t>]) -> ExprId {
        let package = self.out.module(&join(words));
        words.iter().for_each(|&word| self.refer(word, Role::Import, package, None));
        package
    }
}

fn join(words: &[Node<'_>]) -> String {
    Vec::from_iter(words.iter().map(|it| it.text())).join(".")
}
