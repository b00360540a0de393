//! Which column of a result fills which property.

use crowfly_facts::{Builder, Expr, ExprId, Form, Namespaces, RelationKind, Role, Span};
use heck::ToLowerCamelCase;
use rustc_hash::FxHashSet;

use super::Mapper;
use super::tree::Element;
use crate::sql::{self, Output};

/// Maps that nest or extend deeper form a cycle.
const MAX_NESTING: usize = 8;

/// Where a walk over a result map has come to.
#[derive(Clone)]
struct Level {
    /// The instance that is filled.
    owner: ExprId,
    /// What the names of its columns start with.
    prefix: String,
    depth: usize,
}

/// Relates the columns of a result to the properties of `class` that are named like them, as automatic
/// mapping does. Underscores are taken to be mapped to camel case.
pub fn map_columns(out: &mut Builder, class: ExprId, output: &Output) {
    if class == ExprId::UNKNOWN {
        return;
    }
    let owner = out.add(Expr::Instance(class));
    for column in &output.columns {
        let is_camel_case = !column.name.contains('_') && column.name.starts_with(char::is_lowercase);
        let name = if is_camel_case { column.name.clone() } else { column.name.to_lower_camel_case() };
        let property = out.member(owner, &name, Namespaces::VALUE);
        column.column.into_iter().for_each(|it| out.relate(RelationKind::Column, property, it));
        let form = match column.is_alias {
            true if is_camel_case => Form::Plain,
            true => Form::SnakeCase,
            false => Form::ResultColumn,
        };
        column.span.into_iter().for_each(|it| out.refer_in_form(&name, it, form, Role::Write, property));
    }
    for &table in output.stars.iter().filter(|&&it| it != ExprId::UNKNOWN) {
        out.relate(RelationKind::Column, class, table);
    }
}

/// The table's column that a result has under a name. The name's token refers to it, unless it is an alias.
pub fn result_column(out: &mut Builder, output: &Output, name: &str, token: Option<Span>) -> Option<ExprId> {
    let (column, is_alias) = match output.named(name) {
        Some(listed) => (listed.column?, listed.is_alias),
        None if output.stars.is_empty() => return None,
        None => (out.column_among(output.stars.iter().copied(), name), false),
    };
    if let Some(token) = token.filter(|it| !is_alias && it.range().len() == name.len()) {
        out.refer_if_found(name, token.start, Role::Read, column);
    }
    Some(column)
}

impl<'m> Mapper<'m> {
    /// Refers to what a result map, or an element within one, names besides columns.
    pub(super) fn result_map(&mut self, element: &'m Element<'m>, outer: ExprId, interface: ExprId) {
        for id in ["extends", "resultMap"].into_iter().filter_map(|it| element.attribute(it)) {
            self.refer_to_part("resultMap", id);
        }
        if let Some(id) = element.attribute("select") {
            let (owner, name) = self.split_id(id);
            let owner = owner.map_or(interface, |(_, class)| self.out.add(Expr::Instance(class)));
            let method = self.out.member(owner, name.text, Namespaces::METHOD);
            self.refer(name, method, Role::Call);
        }
        self.instance(element, &["typeHandler"]);
        let owner = self.filled(element, outer);
        element.elements().for_each(|it| self.result_map(it, owner, interface));
    }

    /// Refers to an element's property and class, and gives the instance that its children fill.
    fn filled(&mut self, element: &'m Element<'m>, outer: ExprId) -> ExprId {
        let property = element.attribute("property").map(|it| self.properties(outer, it, Role::Write));
        match (element.tag, property) {
            ("collection", Some(property)) => {
                self.instance(element, &["ofType"]).unwrap_or_else(|| sql::element_of(self.out, property))
            }
            ("association", Some(property)) => self.instance(element, &["javaType"]).unwrap_or(property),
            ("resultMap" | "case", _) => self.instance(element, &["type", "resultType"]).unwrap_or(outer),
            _ => {
                self.instance(element, &["javaType"]);
                property.unwrap_or(outer)
            }
        }
    }

    /// The same without the references, which are there already.
    fn filled_again(&mut self, element: &'m Element<'m>, outer: ExprId) -> ExprId {
        let known = self.out.references_mut().len();
        let instance = self.filled(element, outer);
        self.out.references_mut().truncate(known);
        instance
    }

    /// Relates the properties of a result map to the columns that one statement gives it.
    pub(super) fn fill(&mut self, map: &'m Element<'m>, output: &Output) {
        let level = Level { owner: ExprId::UNKNOWN, prefix: String::new(), depth: 0 };
        self.fill_element(map, output, &level, &mut FxHashSet::default());
    }

    /// A map that no statement of its file uses has the columns of its entity's table, if that is known.
    pub(super) fn fill_if_unused(&mut self, map: &'m Element<'m>, interface: ExprId) {
        let Some(class) = map.attribute("type").filter(|_| !self.used_maps.contains(&map.range.start)) else {
            return;
        };
        let entity = self.filled_again(map, ExprId::UNKNOWN);
        let member = super::table_member(class.text.rsplit('.').next().unwrap_or_default());
        let tables = [(entity, "$table"), (interface, &member)];
        let stars = Vec::from(tables.map(|(owner, name)| self.out.member(owner, name, Namespaces::VALUE)));
        let level = Level { owner: entity, prefix: String::new(), depth: 0 };
        let output = Output { columns: Vec::new(), stars };
        for result in map.elements().filter(|it| matches!(it.tag, "id" | "result")) {
            self.fill_element(result, &output, &level, &mut FxHashSet::default());
        }
    }

    /// `filled` has the properties of this instance so far, as those hide the ones of an extended map.
    fn fill_element(
        &mut self,
        element: &'m Element<'m>,
        output: &Output,
        outer: &Level,
        filled: &mut FxHashSet<&'m str>,
    ) {
        let property = element.attribute("property");
        if outer.depth > MAX_NESTING
            || !self.can_visit(element.range.len())
            || property.is_some_and(|it| !filled.insert(it.text))
        {
            return;
        }
        self.used_maps.extend((element.tag == "resultMap").then_some(element.range.start));
        let owner = self.filled_again(element, outer.owner);
        if let Some(name) = element.attribute("column") {
            let token = self.locate(name);
            let column = result_column(self.out, output, &format!("{}{}", outer.prefix, name.text), token);
            if let (Some(column), Some(_), "id" | "result") = (column, property, element.tag) {
                self.out.relate(RelationKind::Column, owner, column);
            }
        }
        let prefix =
            format!("{}{}", outer.prefix, element.attribute("columnPrefix").map_or("", |it| it.text));
        let (level, mut own) = (Level { owner, prefix, depth: outer.depth + 1 }, FxHashSet::default());
        let filled = if element.tag == "resultMap" { filled } else { &mut own };
        let others = ["extends", "resultMap"].map(|it| self.part("resultMap", element.attribute(it)?));
        for inner in element.elements().chain(others.into_iter().flatten()) {
            self.fill_element(inner, output, &level, filled);
        }
    }
}
