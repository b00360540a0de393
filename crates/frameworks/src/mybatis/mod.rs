//! MyBatis: its annotations, and the `Example` classes that its generator writes. Its XML is a format.
//!
//! See <https://mybatis.org/mybatis-3/java-api.html#mapper-annotations>.

mod examples;

use crowfly_facts::{Builder, DefId, Expr, ExprId, FileFacts, LinkKind, RelationKind, Role, Span};
use crowfly_languages::mapper;
use crowfly_languages::sql::{Output, Strings, Text};

use crate::annotations::{Annotation, Annotations, annotated, held_type, name_parameter};
use crate::{Framework, JVM};

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: JVM, extend: examples::extend, read_queries, ..Framework::EMPTY };

const PACKAGES: &[&str] = &["org.apache.ibatis"];

fn read_queries(strings: Strings<'_>, facts: FileFacts) -> FileFacts {
    if !facts.has_name("ibatis") {
        return facts;
    }
    let annotated = annotated(&facts, PACKAGES);
    let mut out = facts.reopen();
    for (id, annotations) in &annotated {
        name_parameter(&mut out, *id, annotations);
        if let Some(alias) = annotations.find(&["Alias"]).and_then(|it| it.string("value")) {
            let class = out.add(Expr::Definition(*id));
            out.offer(LinkKind::TypeAlias, &alias.text.to_lowercase(), class);
        }
        if let Some(statement) = annotations.find(&["Select", "Insert", "Update", "Delete"]) {
            let method = out.add(Expr::Definition(*id));
            let output = mapper::lower_statement(&mut out, &joined(strings, statement), method).output;
            results(&mut out, *id, annotations, output);
        }
    }
    out.finish()
}

/// The strings of an array are joined by spaces.
fn joined(strings: Strings<'_>, statement: &Annotation) -> Text {
    let mut text = Text::default();
    for span in statement.spans("value") {
        match strings.at(span.start) {
            Some(part) => text.push_part(&part.text, 0..part.text.as_str().len()),
            None => text.push_hole(),
        }
        text.push_implied(" ");
    }
    text
}

/// Relates the columns of a method's result to the type that it returns.
fn results(out: &mut Builder, method: DefId, annotations: &Annotations, mut output: Output) {
    let class = out[method].declared.map_or(ExprId::UNKNOWN, |it| held_type(out.facts(), it));
    let instance = out.add(Expr::Instance(class));
    let mut mapped = Vec::new();
    for result in annotations.all("Result") {
        let (Some(property), Some(name)) = (result.string("property"), result.string("column")) else {
            continue;
        };
        let property = property.refer_to_path(out, Role::Write, instance);
        let token = name.offset.map(|it| Span::new(it, it + name.text.len() as u32));
        let column = mapper::result_column(out, &output, &name.text, token);
        if let Some(column) = column.filter(|_| !result.has("one") && !result.has("many")) {
            out.relate(RelationKind::Column, property, column);
        }
        mapped.push(&name.text);
    }
    if annotations.find(&["ResultMap"]).is_none() {
        output.columns.retain(|column| !mapped.iter().any(|it| it.eq_ignore_ascii_case(&column.name)));
        mapper::map_columns(out, class, &output);
    }
}
