//! Packages, imports, types and their members.

use super::{Mark, Parsed, Parser};
use crate::java::grammar::{Field, Syntax};

/// What has the members.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Class,
    Interface,
    Annotation,
}

impl Parser<'_> {
    /// Modules and compact files are left to tree-sitter.
    pub(super) fn top_level(&mut self) -> Parsed {
        let mark = self.mark();
        if self.eat(";") {
            Some(())
        } else if self.eat("import") {
            if self.at("static") {
                self.sign(Syntax::Static, 1)?;
            }
            (!self.at("module")).then(|| self.dotted_name())??;
            if self.eat(".") {
                self.at("*").then(|| self.leaf(Syntax::Asterisk))??;
            }
            self.expect(";")?;
            self.close(mark, Syntax::ImportDeclaration)
        } else if self.attempt(|it| it.annotations().and_then(|()| it.expect("package"))) {
            self.dotted_name()?;
            self.expect(";")?;
            self.close(mark, Syntax::PackageDeclaration)
        } else {
            self.modifiers()?;
            self.type_declaration(mark)
        }
    }

    pub(super) fn at_type_declaration(&self) -> bool {
        match self.text(0) {
            "class" | "interface" | "enum" => true,
            "@" => self.text(1) == "interface",
            "record" => self.is_name(1),
            _ => false,
        }
    }

    /// The mark is before its modifiers, which have been read.
    pub(super) fn type_declaration(&mut self, mark: Mark) -> Parsed {
        let keyword = self.at_type_declaration().then(|| self.text(0))?;
        self.next += if keyword == "@" { 2 } else { 1 };
        self.name()?;
        if !matches!(keyword, "enum" | "@") {
            self.type_parameters()?;
        }
        match keyword {
            "class" => self.clause("extends", Syntax::Superclass, Self::any_type)?,
            "interface" => self.clause("extends", Syntax::ExtendsInterfaces, Self::type_list)?,
            "record" => self.field(Field::Parameters, Self::formal_parameters)?,
            _ => {}
        }
        if !matches!(keyword, "interface" | "@") {
            self.clause("implements", Syntax::SuperInterfaces, Self::type_list)?;
        }
        if matches!(keyword, "class" | "interface") {
            self.clause("permits", Syntax::Permits, Self::type_list)?;
        }
        let (kind, body) = match keyword {
            "class" => (Syntax::ClassDeclaration, self.class_body()),
            "record" => (Syntax::RecordDeclaration, self.class_body()),
            "enum" => (Syntax::EnumDeclaration, self.node(Syntax::Other, Self::enum_body)),
            "interface" => {
                (Syntax::InterfaceDeclaration, self.braced(Syntax::Other, |it| it.member(Owner::Interface)))
            }
            _ => (
                Syntax::AnnotationTypeDeclaration,
                self.braced(Syntax::Other, |it| it.member(Owner::Annotation)),
            ),
        };
        body?;
        self.fill(Field::Body)?;
        self.close(mark, kind)
    }

    fn type_list(&mut self) -> Parsed {
        self.node(Syntax::Other, |it| it.separated(",", Self::any_type))
    }

    pub(super) fn class_body(&mut self) -> Parsed {
        self.braced(Syntax::ClassBody, |it| it.member(Owner::Class))
    }

    fn enum_body(&mut self) -> Parsed {
        self.expect("{")?;
        while !matches!(self.text(0), ";" | "}") {
            self.node(Syntax::EnumConstant, Self::enum_constant)?;
            if !self.eat(",") {
                break;
            }
        }
        self.clause(";", Syntax::EnumBodyDeclarations, |it| {
            while !it.at("}") {
                it.member(Owner::Class)?;
            }
            Some(())
        })?;
        self.expect("}")
    }

    fn enum_constant(&mut self) -> Parsed {
        self.modifiers()?;
        self.name()?;
        if self.at("(") {
            self.arguments()?;
        }
        if self.at("{") { self.field(Field::Body, Self::class_body) } else { Some(()) }
    }

    fn member(&mut self, owner: Owner) -> Parsed {
        let mark = self.mark();
        match (self.text(0), self.text(1)) {
            (";", _) => return self.expect(";"),
            ("{", _) if owner == Owner::Class => return self.block(),
            ("static", "{") if owner == Owner::Class => {
                return self.node(Syntax::Other, |it| it.sign(Syntax::Static, 1).and_then(|()| it.block()));
            }
            _ => self.modifiers()?,
        }
        if self.at_type_declaration() {
            return self.type_declaration(mark);
        }
        let is_generic = self.at("<");
        self.type_parameters()?;
        if owner == Owner::Class
            && self.is_name(0)
            && (self.text(1) == "(" || self.text(1) == "{" && !is_generic)
        {
            return self.constructor(mark);
        }
        self.annotations()?;
        self.field(Field::Type, Self::unannotated_type)?;
        match owner {
            Owner::Annotation if is_generic => None,
            Owner::Annotation if self.text(1) == "(" => self.annotation_element(mark),
            _ if is_generic || self.text(1) == "(" => self.method(mark),
            Owner::Class => self.declarators(mark, Syntax::FieldDeclaration),
            _ => self.declarators(mark, Syntax::ConstantDeclaration),
        }
    }

    fn constructor(&mut self, mark: Mark) -> Parsed {
        self.name()?;
        if self.at("{") {
            self.field(Field::Body, Self::block)?;
            return self.close(mark, Syntax::CompactConstructorDeclaration);
        }
        self.field(Field::Parameters, Self::formal_parameters)?;
        self.throws()?;
        self.braced(Syntax::ConstructorBody, |it| match (it.text(0), it.text(1)) {
            ("this", "(") => it.constructor_invocation(Syntax::This),
            ("super", "(") => it.constructor_invocation(Syntax::Super),
            _ => it.statement(),
        })?;
        self.fill(Field::Body)?;
        self.close(mark, Syntax::ConstructorDeclaration)
    }

    fn constructor_invocation(&mut self, keyword: Syntax) -> Parsed {
        self.node(Syntax::ExplicitConstructorInvocation, |it| {
            it.field(Field::Constructor, |it| it.leaf(keyword))?;
            it.arguments()?;
            it.expect(";")
        })
    }

    fn method(&mut self, mark: Mark) -> Parsed {
        self.name()?;
        self.field(Field::Parameters, Self::formal_parameters)?;
        self.dimensions()?;
        self.throws()?;
        if !self.eat(";") {
            self.field(Field::Body, Self::block)?;
        }
        self.close(mark, Syntax::MethodDeclaration)
    }

    fn annotation_element(&mut self, mark: Mark) -> Parsed {
        self.name()?;
        self.expect("(")?;
        self.expect(")")?;
        if self.at("default") {
            self.sign(Syntax::Default, 1)?;
            self.field(Field::Value, Self::element_value)?;
        }
        self.expect(";")?;
        self.close(mark, Syntax::AnnotationTypeElementDeclaration)
    }

    fn throws(&mut self) -> Parsed {
        self.clause("throws", Syntax::Throws, |it| it.separated(",", Self::any_type))
    }

    pub(super) fn formal_parameters(&mut self) -> Parsed {
        self.list(Syntax::Other, |it| {
            let mark = it.mark();
            it.modifiers()?;
            it.field(Field::Type, Self::unannotated_type)?;
            if it.attempt(|it| it.annotations().and_then(|()| it.expect("..."))) {
                it.node(Syntax::VariableDeclarator, Self::declared_name)?;
                return it.close(mark, Syntax::SpreadParameter);
            }
            it.declared_name()?;
            it.close(mark, Syntax::FormalParameter)
        })
    }

    pub(super) fn declared_name(&mut self) -> Parsed {
        self.name()?;
        self.dimensions()
    }

    /// The rest of a declaration of variables, after its type.
    pub(super) fn declarators(&mut self, mark: Mark, kind: Syntax) -> Parsed {
        let declarator = |it: &mut Self| {
            it.declared_name()?;
            if it.eat("=") { it.field(Field::Value, Self::initial_value) } else { Some(()) }
        };
        self.separated(",", |it| {
            it.field(Field::Declarator, |it| it.node(Syntax::VariableDeclarator, declarator))
        })?;
        self.expect(";")?;
        self.close(mark, kind)
    }

    pub(super) fn initial_value(&mut self) -> Parsed {
        if self.at("{") {
            self.initializer(Syntax::ArrayInitializer, Self::initial_value)
        } else {
            self.expression()
        }
    }
}
