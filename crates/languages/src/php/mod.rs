//! PHP up to 8.5, on `php-rs-parser`, and Blade's templates.
//!
//! PHP settles the full name of a class within its file, so lowering does too: `Order` becomes the member
//! `Order` of the module `Shop.Models`. Namespaces have dots in facts, as they have in selectors.
//!
//! | A name of a | Is in the namespace |
//! |---|---|
//! | class, interface, trait or enum | `TYPE` |
//! | function or method | `METHOD` |
//! | property | `FIELD` |
//! | constant, enum case or variable | `VALUE` |
//!
//! The token of a variable or a property starts after its `$`.

mod arrays;
mod blade;
mod calls;
mod classes;
mod composer;
mod conditions;
mod docblock;
mod expressions;
mod functions;
mod lowering;
mod members;
mod names;
mod naming;
mod parse;
mod rules;
mod semantics;
mod spellings;
mod statements;
mod types;
mod variables;
mod written;

pub(crate) use self::blade::FORMAT as BLADE;
use crate::{Extent, Family, Language};

pub(crate) static FAMILY: Family = Family {
    languages: &[Language::typed("php", &["php", "phtml"])],
    lower: |path, text| lowering::lower(path, text, Extent::Whole),
    lower_declarations: Some(|path, text| lowering::lower(path, text, Extent::Declarations)),
    rules: || Box::<rules::PhpRules>::default(),
    naming: Some(&naming::NAMING),
    preludes: &[("php/core.php", include_str!("prelude/core.php"))],
};

/// The parser's nodes borrow from its arena and from the source, which live equally long here.
type Expression<'a> = php_ast::Expr<'a, 'a>;
type Statement<'a> = php_ast::Stmt<'a, 'a>;
type Name<'a> = php_ast::Name<'a, 'a>;
