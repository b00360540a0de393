//! Types, annotations and modifiers.

use super::{Parsed, Parser};
use crate::java::grammar::{Field, Syntax};

/// The node of a primitive type or of `void`.
pub(super) fn primitive(word: &str) -> Option<Syntax> {
    match word {
        "byte" | "short" | "int" | "long" | "char" => Some(Syntax::IntegralType),
        "float" | "double" => Some(Syntax::FloatingPointType),
        "boolean" => Some(Syntax::BooleanType),
        "void" => Some(Syntax::VoidType),
        _ => None,
    }
}

impl Parser<'_> {
    pub(super) fn any_type(&mut self) -> Parsed {
        if !self.at("@") {
            return self.unannotated_type();
        }
        self.node(Syntax::AnnotatedType, |it| it.annotations().and_then(|()| it.unannotated_type()))
    }

    pub(super) fn unannotated_type(&mut self) -> Parsed {
        let mark = self.mark();
        self.simple_type()?;
        if self.has_dimensions() {
            self.fill(Field::Element)?;
            self.dimensions()?;
            self.close(mark, Syntax::ArrayType)?;
        }
        Some(())
    }

    pub(super) fn simple_type(&mut self) -> Parsed {
        let mark = self.mark();
        if let Some(kind) = primitive(self.text(0)) {
            return self.leaf(kind);
        }
        self.type_identifier()?;
        loop {
            if self.at("<") {
                self.type_arguments()?;
                self.close(mark, Syntax::GenericType)?;
            }
            if !(self.at(".") && (self.is_name(1) || self.text(1) == "@")) {
                return Some(());
            }
            self.expect(".")?;
            self.annotations()?;
            self.type_identifier()?;
            self.close(mark, Syntax::ScopedTypeIdentifier)?;
        }
    }

    fn type_identifier(&mut self) -> Parsed {
        // The grammar takes these for keywords wherever a statement may start.
        let is_reserved =
            matches!(self.text(0), "open" | "module" | "record" | "with" | "sealed" | "when" | "yield");
        (self.is_name(0) && !(is_reserved && self.tokens[self.next.saturating_sub(1)].text != "."))
            .then(|| self.leaf(Syntax::TypeIdentifier))?
    }

    fn has_dimensions(&mut self) -> bool {
        matches!(self.text(0), "[" | "@") && self.sees(Self::dimension)
    }

    fn dimension(&mut self) -> Parsed {
        self.annotations()?;
        self.expect("[")?;
        self.expect("]")
    }

    /// Reads any that there are.
    pub(super) fn dimensions(&mut self) -> Parsed {
        if !self.has_dimensions() {
            return Some(());
        }
        let mark = self.mark();
        while self.attempt(Self::dimension) {}
        self.close(mark, Syntax::Dimensions)?;
        self.fill(Field::Dimensions)
    }

    fn angled(&mut self, kind: Syntax, item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.node(kind, |it| {
            it.sign(Syntax::Less, 1)?;
            if !(it.at(">") && kind == Syntax::TypeArguments) {
                it.separated(",", item)?;
            }
            it.at(">").then(|| it.sign(Syntax::Greater, 1))?
        })
    }

    pub(super) fn type_arguments(&mut self) -> Parsed {
        self.angled(Syntax::TypeArguments, |it| {
            if it.sees(|it| it.annotations().and_then(|()| it.expect("?"))) {
                it.wildcard()
            } else {
                it.any_type()
            }
        })
    }

    fn wildcard(&mut self) -> Parsed {
        self.node(Syntax::Wildcard, |it| {
            it.annotations()?;
            it.expect("?")?;
            match it.text(0) {
                "extends" => it.expect("extends")?,
                "super" => it.leaf(Syntax::Super)?,
                _ => return Some(()),
            }
            it.any_type()
        })
    }

    /// Reads any that there are.
    pub(super) fn type_parameters(&mut self) -> Parsed {
        let parameter = |it: &mut Self| {
            it.annotations()?;
            it.type_identifier()?;
            it.clause("extends", Syntax::TypeBound, |it| it.separated("&", Self::any_type))
        };
        if !self.at("<") {
            return Some(());
        }
        self.angled(Syntax::Other, |it| it.node(Syntax::Other, parameter))?;
        self.fill(Field::TypeParameters)
    }

    /// A keyword and what follows it, if it is there.
    pub(super) fn clause(
        &mut self,
        keyword: &str,
        kind: Syntax,
        read: impl FnOnce(&mut Self) -> Parsed,
    ) -> Parsed {
        if self.at(keyword) {
            self.node(kind, |it| it.expect(keyword).and_then(|()| read(it)))
        } else {
            Some(())
        }
    }

    fn at_annotation(&self) -> bool {
        self.at("@") && self.is_name(1)
    }

    pub(super) fn annotations(&mut self) -> Parsed {
        while self.at_annotation() {
            self.annotation()?;
        }
        Some(())
    }

    fn annotation(&mut self) -> Parsed {
        let mark = self.mark();
        self.expect("@")?;
        self.field(Field::Name, Self::dotted_name)?;
        if !self.at("(") {
            return self.close(mark, Syntax::MarkerAnnotation);
        }
        let pair = |it: &mut Self| {
            it.field(Field::Key, Self::identifier)?;
            it.expect("=")?;
            it.field(Field::Value, Self::element_value)
        };
        if self.text(1) == ")" || self.text(2) == "=" {
            self.list(Syntax::Other, |it| it.node(Syntax::ElementValuePair, pair))?;
        } else {
            self.list(Syntax::Other, |it| it.element_value().filter(|()| it.at(")")))?;
        }
        self.fill(Field::Arguments)?;
        self.close(mark, Syntax::Annotation)
    }

    pub(super) fn element_value(&mut self) -> Parsed {
        match self.text(0) {
            "{" => self.initializer(Syntax::ElementValueArrayInitializer, Self::element_value),
            "@" => self.annotation(),
            _ => self.expression(),
        }
    }

    pub(super) fn dotted_name(&mut self) -> Parsed {
        let mark = self.mark();
        self.identifier()?;
        while self.at(".") && self.is_name(1) {
            self.expect(".")?;
            self.name()?;
            self.close(mark, Syntax::ScopedIdentifier)?;
        }
        Some(())
    }

    /// Reads any that there are.
    pub(super) fn modifiers(&mut self) -> Parsed {
        let mark = self.mark();
        loop {
            let (kind, sign) = match self.text(0) {
                "@" if self.at_annotation() => {
                    self.annotation()?;
                    continue;
                }
                "public" => (Syntax::Visibility, Some(Syntax::Public)),
                "protected" => (Syntax::Visibility, Some(Syntax::Protected)),
                "private" => (Syntax::Visibility, Some(Syntax::Private)),
                "abstract" => (Syntax::Modifier, Some(Syntax::Abstract)),
                "static" => (Syntax::Modifier, Some(Syntax::Static)),
                "final" => (Syntax::Modifier, Some(Syntax::Final)),
                "default" => (Syntax::Modifier, Some(Syntax::Default)),
                "strictfp" | "native" | "transient" | "volatile" | "non-sealed" => (Syntax::Modifier, None),
                "synchronized" if self.text(1) != "(" => (Syntax::Modifier, None),
                "sealed" if matches!(self.text(1), "class" | "interface" | "abstract" | "static") => {
                    (Syntax::Modifier, None)
                }
                _ => break,
            };
            match sign {
                Some(sign) => self.node(kind, |it| it.sign(sign, 1))?,
                None => self.leaf(kind)?,
            }
        }
        if self.next > mark.token { self.close(mark, Syntax::Modifiers) } else { Some(()) }
    }
}
