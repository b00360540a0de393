//! Packages, imports, constants, variables, types and functions.

use super::{Parsed, Parser};
use crate::go::grammar::{Field, Syntax};

impl Parser<'_> {
    pub(super) fn top_level(&mut self) -> Parsed {
        match self.text(0) {
            "package" => self.node(Syntax::PackageClause, |it| {
                it.next += 1;
                it.word(Syntax::PackageIdentifier)
            }),
            "import" => self.node(Syntax::Other, |it| {
                it.next += 1;
                match it.at("(") {
                    true => it.node(Syntax::Other, |it| it.lines(["(", ")"], Self::import)),
                    false => it.import(),
                }
            }),
            "func" => self.function(),
            _ => self.declaration(),
        }
    }

    fn import(&mut self) -> Parsed {
        self.node(Syntax::ImportSpec, |it| {
            match it.text(0) {
                "." => it.field(Field::Name, |it| it.leaf(Syntax::Dot))?,
                "_" => it.name(Syntax::Other)?,
                _ if it.is_name(0) => it.name(Syntax::PackageIdentifier)?,
                _ => {}
            }
            it.field(Field::Path, Self::string)
        })
    }

    fn function(&mut self) -> Parsed {
        let is_method = self.text(1) == "(";
        self.node(if is_method { Syntax::MethodDeclaration } else { Syntax::FunctionDeclaration }, |it| {
            it.next += 1;
            if is_method {
                it.field(Field::Receiver, Self::parameters)?;
            }
            it.name(if is_method { Syntax::FieldIdentifier } else { Syntax::Identifier })?;
            if !is_method && it.at("[") {
                it.type_parameters()?;
            }
            it.signature()?;
            if it.at("{") { it.field(Field::Body, Self::block) } else { Some(()) }
        })
    }

    pub(super) fn declaration(&mut self) -> Parsed {
        let (keyword, is_group) = (self.text(0), self.text(1) == "(");
        let kind = match keyword {
            "const" => Syntax::ConstDeclaration,
            "var" => Syntax::VarDeclaration,
            "type" => Syntax::TypeDeclaration,
            _ => return None,
        };
        // The grammar wants a terminator after the last value too.
        let group = |it: &mut Self, kind| it.lines(["(", ")"], |it| it.values(kind).filter(|()| !it.at(")")));
        self.node(kind, |it| {
            it.next += 1;
            match (keyword, is_group) {
                ("const", true) => group(it, Syntax::ConstSpec),
                ("const", false) => it.values(Syntax::ConstSpec),
                ("var", true) => it.node(Syntax::VarSpecList, |it| group(it, Syntax::VarSpec)),
                ("var", false) => it.values(Syntax::VarSpec),
                (_, true) => it.lines(["(", ")"], Self::named_type),
                (_, false) => it.named_type(),
            }
        })
    }

    fn values(&mut self, kind: Syntax) -> Parsed {
        self.node(kind, |it| {
            it.names(Syntax::Identifier)?;
            let has_type = it.at_type();
            if has_type {
                it.typed()?;
            }
            match it.eat("=") {
                true => it.field(Field::Value, Self::expressions),
                false => (has_type == (kind == Syntax::VarSpec)).then_some(()),
            }
        })
    }

    fn named_type(&mut self) -> Parsed {
        let mark = self.mark();
        self.name(Syntax::TypeIdentifier)?;
        if self.at("[") && self.is_name(1) {
            match self.text(2) {
                // Either a constraint or an array's length.
                "*" | "(" | "[" if self.sees(Self::type_parameters) => return None,
                "," | "~" | "interface" | "map" => self.type_parameters()?,
                _ if self.is_name(2) => self.type_parameters()?,
                _ => {}
            }
        }
        let kind = if self.eat("=") { Syntax::TypeAlias } else { Syntax::Other };
        self.typed()?;
        self.close(mark, kind)
    }

    fn type_parameters(&mut self) -> Parsed {
        let parameter = |it: &mut Self| {
            it.names(Syntax::Identifier)?;
            it.field(Field::Type, |it| it.union(Syntax::TypeConstraint))
        };
        self.is_name(1).then_some(())?;
        self.node(Syntax::Other, |it| it.list(["[", "]"], |it| it.node(Syntax::Other, parameter)))?;
        self.fill(Field::TypeParameters)
    }
}
