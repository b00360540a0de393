//! Types and signatures.

use super::{Parsed, Parser};
use crate::go::grammar::{Field, Syntax};

/// The grammar misreads more parameters of one type.
const MOST_NAMES: usize = 9;

impl Parser<'_> {
    pub(super) fn at_type(&self) -> bool {
        self.is_name(0)
            || matches!(
                self.text(0),
                "*" | "[" | "(" | "<-" | "~" | "map" | "chan" | "func" | "struct" | "interface"
            )
    }

    /// A type in the field of that name.
    pub(super) fn typed(&mut self) -> Parsed {
        self.field(Field::Type, Self::any_type)
    }

    pub(super) fn any_type(&mut self) -> Parsed {
        let (first, second) = (self.text(0), self.text(1));
        let kind = match (first, second) {
            _ if self.is_name(0) => return self.type_name(),
            ("*", _) => Syntax::PointerType,
            ("~", _) => Syntax::NegatedType,
            ("(", _) => Syntax::ParenthesizedType,
            ("[", "]") => Syntax::SliceType,
            ("[", _) => Syntax::ArrayType,
            ("map", _) => Syntax::MapType,
            ("chan", _) | ("<-", "chan") => Syntax::ChannelType,
            ("func", _) => Syntax::FunctionType,
            ("struct", _) => Syntax::StructType,
            ("interface", _) => Syntax::InterfaceType,
            _ => return None,
        };
        self.node(kind, |it| {
            it.expect(first)?;
            match kind {
                Syntax::PointerType => it.any_type(),
                // The grammar may give the arguments to the negation.
                Syntax::NegatedType => it.any_type().filter(|()| it.tokens[it.next - 1].text != "]"),
                Syntax::ParenthesizedType => it.any_type().and_then(|()| it.expect(")")),
                Syntax::SliceType => it.element(),
                Syntax::ArrayType => it.field(Field::Length, Self::expression).and_then(|()| it.element()),
                Syntax::MapType => {
                    it.expect("[")?;
                    it.field(Field::Key, Self::any_type)?;
                    it.expect("]")?;
                    it.field(Field::Value, Self::any_type)
                }
                Syntax::ChannelType => {
                    it.eat(if first == "chan" { "<-" } else { "chan" });
                    // An arrow between two channels may go with either.
                    (!it.at("<-") && (second != "<-" || !it.at("chan"))).then_some(())?;
                    it.field(Field::Value, Self::any_type)
                }
                Syntax::FunctionType => it.signature(),
                Syntax::StructType => it.node(Syntax::Other, |it| it.lines(["{", "}"], Self::struct_field)),
                _ => it.lines(["{", "}"], Self::interface_element),
            }
        })
    }

    pub(super) fn element(&mut self) -> Parsed {
        self.expect("]")?;
        self.field(Field::Element, Self::any_type)
    }

    pub(super) fn type_name(&mut self) -> Parsed {
        let mark = self.mark();
        if self.text(1) == "." {
            self.field(Field::Package, |it| it.word(Syntax::PackageIdentifier))?;
            self.next += 1;
            self.name(Syntax::TypeIdentifier)?;
            self.close(mark, Syntax::QualifiedType)?;
        } else {
            self.word(Syntax::TypeIdentifier)?;
        }
        if !self.at("[") {
            return Some(());
        }
        self.fill(Field::Type).filter(|()| self.text(1) != "]")?;
        self.node(Syntax::Other, |it| it.list(["[", "]"], |it| it.union(Syntax::TypeElem)))?;
        self.fill(Field::TypeArguments)?;
        self.close(mark, Syntax::GenericType)
    }

    pub(super) fn union(&mut self, kind: Syntax) -> Parsed {
        self.node(kind, |it| it.separated("|", Self::any_type))
    }

    fn struct_field(&mut self) -> Parsed {
        self.node(Syntax::FieldDeclaration, |it| {
            if !it.attempt(|it| it.names(Syntax::FieldIdentifier).and_then(|()| it.typed())) {
                it.eat("*");
                it.field(Field::Type, Self::type_name)?;
            }
            it.attempt(|it| it.field(Field::Tag, Self::string));
            Some(())
        })
    }

    fn interface_element(&mut self) -> Parsed {
        match self.is_name(0) && self.text(1) == "(" {
            true => self.node(Syntax::MethodElem, |it| {
                it.name(Syntax::FieldIdentifier).and_then(|()| it.signature())
            }),
            false => self.union(Syntax::TypeElem),
        }
    }

    pub(super) fn signature(&mut self) -> Parsed {
        self.field(Field::Parameters, Self::parameters)?;
        match self.at("(") {
            true => self.field(Field::Result, Self::parameters),
            false if self.at_type() => self.field(Field::Result, Self::any_type),
            false => Some(()),
        }
    }

    pub(super) fn parameters(&mut self) -> Parsed {
        self.node(Syntax::ParameterList, |it| it.list(["(", ")"], Self::parameter))
    }

    fn parameter(&mut self) -> Parsed {
        if self.at("...") || self.is_name(0) && self.text(1) == "..." {
            return self.node(Syntax::VariadicParameterDeclaration, |it| {
                it.attempt(|it| it.name(Syntax::Identifier));
                it.next += 1;
                it.typed()
            });
        }
        self.node(Syntax::Other, |it| {
            let (first, mut names) = (it.nodes.len(), 0);
            let is_named = it.attempt(|it| {
                it.names(Syntax::Identifier)?;
                names = it.nodes.len() - first;
                it.typed()
            });
            if is_named { (names <= MOST_NAMES).then_some(()) } else { it.typed() }
        })
    }
}
