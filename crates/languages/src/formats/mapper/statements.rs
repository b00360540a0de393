//! A statement's SQL, with every branch of its dynamic tags in a row.
//!
//! See <https://mybatis.org/mybatis-3/dynamic-sql.html>.

use std::ops::Range;

use crowfly_facts::{Expr, ExprId, Kind, LinkKind, Namespaces, Role, ScopeKind, Span};

use super::tree::{Element, Node};
use super::{Mapper, example_key, results};
use crate::sql::{self, Lowered, Output, Text, Vocabulary};

/// Includes that nest deeper form a cycle.
const MAX_INCLUDES: usize = 8;

/// One statement, while its tags are visited.
pub(super) struct Statement<'s, 'm> {
    pub(super) mapper: &'s mut Mapper<'m>,
    /// The call of its method, whose keywords are the names that it may use.
    pub(super) call: ExprId,
    sql: Text,
    depth: usize,
    /// The `<sql>` elements that it includes.
    included: Vec<Range<usize>>,
}

/// What the statements of one file leave to do.
#[derive(Default)]
pub(super) struct Uses {
    included: Vec<Range<usize>>,
    /// The `<sql>` elements of statements other than those below, in which a column cannot take an alias.
    fixed: Vec<Range<usize>>,
    /// Each `resultType`, with the result that fills it.
    results: Vec<(ExprId, Output)>,
}

impl<'m> Mapper<'m> {
    pub(super) fn statement(&mut self, element: &'m Element<'m>, interface: ExprId, uses: &mut Uses) {
        let Some(id) = element.attribute("id") else { return };
        let method = self.out.member(interface, id.text, Namespaces::METHOD);
        self.refer(id, method, Role::Read);
        let body = self.out.define_unnamed("", Kind::Function, Span::from(element.range.clone()));
        self.out[body].value = Some(method);
        let parameter = self.instance(element, &["parameterType"]);
        let call = self.out.call(method, parameter.as_slice());
        let (Lowered { output, tables }, included) = Statement::new(self, call).lower(element);
        let example = element.attribute("parameterType").filter(|it| it.text.ends_with("Example"));
        if let (Some(class), &[table], "delete" | "select") = (example, &tables[..], element.tag) {
            self.out.offer(LinkKind::Fragment, &example_key(class.text), table);
        }
        for id in element.attribute("resultMap").map(|it| it.split(&[','])).unwrap_or_default() {
            self.refer_to_part("resultMap", id);
            self.part("resultMap", id).into_iter().for_each(|map| self.fill(map, &output));
        }
        match element.attribute("resultType") {
            Some(class) => uses.results.push((self.class(class), output)),
            None => uses.fixed.extend(included.iter().cloned()),
        }
        uses.included.extend(included);
    }

    pub(super) fn finish(&mut self, root: &'m Element<'m>, interface: ExprId, uses: Uses) {
        root.elements().filter(|it| it.tag == "resultMap").for_each(|it| self.fill_if_unused(it, interface));
        for (class, mut output) in uses.results {
            for column in &mut output.columns {
                let is_fixed = |it: &Span| uses.fixed.iter().any(|part| part.contains(&it.range().start));
                column.span = column.span.filter(|it| column.is_alias || !is_fixed(it));
            }
            results::map_columns(self.out, class, &output);
        }
        // Another file may include these.
        for part in root.elements().filter(|it| it.tag == "sql" && !uses.included.contains(&it.range)) {
            Statement::new(self, ExprId::UNKNOWN).lower(part);
        }
    }
}

impl<'s, 'm> Statement<'s, 'm> {
    pub(super) fn new(mapper: &'s mut Mapper<'m>, call: ExprId) -> Self {
        Self { mapper, call, sql: Text::default(), depth: 0, included: Vec::new() }
    }

    /// Gives what its SQL reads, and the `<sql>` elements that it includes.
    pub(super) fn lower(mut self, element: &Element<'m>) -> (Lowered, Vec<Range<usize>>) {
        let outer = self.mapper.out.scope;
        self.mapper.out.enter(ScopeKind::Block, None);
        for key in element.attribute("keyProperty").map(|it| it.split(&[','])).unwrap_or_default() {
            self.path(key, Role::Write);
        }
        self.children(element);
        self.mapper.out.scope = outer;
        (sql::lower_queries(self.mapper.out, &self.sql, Vocabulary::Tables), self.included)
    }

    fn children(&mut self, element: &Element<'m>) {
        for child in &element.children {
            match child {
                Node::Entity(sign) => self.sql.push_implied(sign),
                Node::Text(text) => {
                    self.sql.push_part(self.mapper.text, text.start..text.start + text.text.len());
                    self.placeholders(*text);
                }
                Node::Element(element) => self.element(element),
            }
        }
    }

    fn element(&mut self, element: &Element<'m>) {
        let attribute = |name| element.attribute(name).map_or("", |it| it.text);
        element.attribute("test").into_iter().for_each(|it| _ = self.expression(it));
        let (opening, closing) = match element.tag {
            "selectKey" => return drop(Statement::new(self.mapper, self.call).lower(element)),
            "include" => return self.include(element),
            "bind" => return self.bind(element),
            "where" | "set" => (element.tag, ""),
            "trim" => (attribute("prefix"), attribute("suffix")),
            "foreach" => (attribute("open"), attribute("close")),
            _ => ("", ""),
        };
        // A branch must not be read as the alias of the one before it.
        let closing = if element.tag == "when" && !ends_in_comma(element) { "and" } else { closing };
        let outer = self.mapper.out.scope;
        if element.tag == "foreach" {
            self.enter_loop(element);
        }
        self.sql.push_implied(&format!(" {opening} "));
        self.children(element);
        self.sql.push_implied(&format!(" {closing} "));
        self.mapper.out.scope = outer;
    }

    fn include(&mut self, element: &Element<'m>) {
        let Some(id) = element.attribute("refid") else { return };
        self.mapper.refer_to_part("sql", id);
        self.sql.push_implied(" ");
        match self
            .mapper
            .part("sql", id)
            .filter(|it| self.depth < MAX_INCLUDES && self.mapper.can_visit(it.range.len()))
        {
            Some(part) => {
                self.included.push(part.range.clone());
                // Its `<property>` names hide the parameters.
                let outer = self.mapper.out.scope;
                self.mapper.out.enter(ScopeKind::Block, None);
                element.elements().for_each(|it| self.define(it.attribute("name"), ExprId::UNKNOWN));
                self.depth += 1;
                self.children(part);
                self.depth -= 1;
                self.mapper.out.scope = outer;
            }
            None => self.sql.push_hole(),
        }
        self.sql.push_implied(" ");
    }

    fn bind(&mut self, element: &Element<'m>) {
        let value = element.attribute("value").map_or(ExprId::UNKNOWN, |it| self.expression(it));
        self.define(element.attribute("name"), value);
    }

    fn enter_loop(&mut self, element: &Element<'m>) {
        let collection = element.attribute("collection").map_or(ExprId::UNKNOWN, |it| self.expression(it));
        let out = &mut *self.mapper.out;
        // Over a map, the items are its values.
        let values = out.call_member(collection, "values", &[]);
        let items = [collection, values].map(|it| sql::element_of(out, it));
        let item = out.first_known(items);
        out.enter(ScopeKind::Block, None);
        self.define(element.attribute("item"), item);
        self.define(element.attribute("index"), ExprId::UNKNOWN);
    }

    /// What a name means that no dot comes before.
    pub(super) fn root(&mut self, name: &str) -> ExprId {
        let out = &mut *self.mapper.out;
        let name = out.intern(name);
        match out.binding(out.scope, name).filter(|&it| out.facts().is_local(it)) {
            Some(variable) => out.add(Expr::Definition(variable)),
            None => out.add(Expr::Keyword { call: self.call, name }),
        }
    }
}

fn ends_in_comma(branch: &Element<'_>) -> bool {
    matches!(branch.children.last(), Some(Node::Text(it)) if it.text.trim_end().ends_with(','))
}
