//! Properties of lowering that no resolution case can show.

use crowfly_facts::{FileFacts, Flags};
use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, SourceType};

use super::parse::{lower, parse};

const TOUR: &str = r#"
import whole, { part as piece, type Shape } from "./a";
import * as all from "b";
import legacy = require("c");
export { piece as slice };
export * as rest from "d";
/** Counts é. */
@sealed
export abstract class Counter<T extends Shape = Shape> extends all.Base<T> implements Shape {
  static #made = 0;
  accessor label?: string;
  [key: string]: unknown;
  constructor(@inject() private readonly step: number, ...more: [first: T, second?: T]) { super(step); }
  get [Symbol.toStringTag]() { return `${this.label}`; }
  abstract add(by: number): asserts by is 1;
  static { Counter.#made++; }
}
enum Mode { Fast, Best = Fast }
namespace outer.inner { export type Keys<T> = { [K in keyof T as `x${K}`]: T[K] extends (infer U)[] ? U : typeof whole } }
declare global { interface Window { tally: import("e").Tally; new (size: number): Window } }
search: for (const { a, b: [c = a], ...others } of legacy) { if (c) continue search; }
({ a, b: this.c = piece } = whole);
try { all?.run?.(async function* named(x) { yield* x; }); } catch ({ message }) { delete all.run; }
const view = <all.Panel size={1} {...whole}><p title="t">{piece}</p></all.Panel>;
/** @param {{ a: Array.<Mode> }} options.deep @typedef {Object} Pair @property {string} left */
function Timer(options) { this.laps = []; }
Timer.prototype.lap = function () {};
module.exports = { Timer, make: () => new Timer() };
"#;

struct Identifiers(Vec<oxc_span::Span>);

impl<'a> Visit<'a> for Identifiers {
    fn enter_node(&mut self, node: AstKind<'a>) {
        use AstKind::*;
        if let IdentifierName(_)
        | IdentifierReference(_)
        | BindingIdentifier(_)
        | PrivateIdentifier(_)
        | LabelIdentifier(_)
        | JSXIdentifier(_) = node
        {
            self.0.push(node.span());
        }
    }
}

/// The identifiers of `text` that are neither a definition nor a reference.
fn unaccounted<'t>(path: &str, text: &'t str) -> Vec<&'t str> {
    let allocator = Allocator::default();
    let mut identifiers = Identifiers(Vec::new());
    identifiers.visit_program(&parse(&allocator, text, SourceType::tsx()).ok().expect("valid code"));
    let facts = lower(path, text);
    let defined =
        facts.definitions().filter(|(_, it)| !it.flags.contains(Flags::UNSPELLED)).map(|(_, it)| it.offset);
    let known: Vec<u32> = defined.chain(facts.references.iter().map(|it| it.offset)).collect();
    identifiers.0.iter().filter(|it| !known.contains(&it.start)).map(|it| it.source_text(text)).collect()
}

fn symbols(facts: &FileFacts) -> Vec<&str> {
    facts.definitions().filter(|&(id, _)| facts.is_symbol(id)).map(|(_, it)| &facts[it.name]).collect()
}

#[test]
fn every_identifier_is_a_definition_or_a_reference() {
    for path in ["tour.tsx", "tour.js"] {
        assert_eq!(unaccounted(path, TOUR), [""; 0], "{path}");
    }
}

#[test]
fn line_endings_change_neither_symbols_nor_docs() {
    let described = |text: &str| {
        let facts = lower("tour.js", text);
        let shown = facts
            .definitions()
            .map(|(_, it)| [it.doc, it.signature].map(|span| text[span.range()].replace('\r', "")));
        (symbols(&facts).join(" "), shown.collect::<Vec<_>>())
    };
    assert_eq!(described(&TOUR.replace('\n', "\r\n")), described(TOUR));
}

#[test]
fn a_definition_has_its_doc_and_its_signature() {
    let text = "let before; // Not a doc.\n// Adds.\n// Really.\nexport const add = (a: number): number => {\n  return a;\n};\n";
    let facts = lower("add.ts", text);
    let add = &facts[facts.named("add")[0]];
    assert_eq!(&text[add.doc.range()], "// Adds.\n// Really.");
    assert_eq!(&text[add.signature.range()], "export const add = (a: number): number =>");
    assert!(text[add.span.range()].ends_with("};"));
}

#[test]
fn a_file_cut_short_keeps_its_earlier_symbols() {
    let first_cut = TOUR.find("enum Mode").expect("the tour has an enum");
    for (end, _) in TOUR.char_indices().filter(|&(end, _)| end % 7 == 0) {
        let text = &TOUR[..end];
        let facts = lower("tour.js", text);
        assert!(end < first_cut || symbols(&facts).contains(&"Counter"), "{text}");
        for (_, definition) in facts.definitions() {
            assert!(text.get(definition.span.range()).is_some(), "{text}");
        }
    }
}

#[test]
fn deep_nesting_is_read_or_refused() {
    let shapes = [("(", ")"), ("[", "]"), ("{a:", "}"), ("!", ""), ("a = ", ""), ("a => ", ""), ("new ", "")];
    let more = [
        ("a ? a : ", ""),
        ("`${", "}`"),
        ("<a>,", "</a>"),
        ("", ".a"),
        ("", " + a"),
        ("", " && a"),
        ("", "()"),
    ];
    for (open, close) in shapes.into_iter().chain(more) {
        let nested = |depth: usize| format!("const kept = {}a{};", open.repeat(depth), close.repeat(depth));
        assert!(symbols(&lower("deep.tsx", &nested(1_500))).contains(&"kept"), "{open}{close}");
        let refused = super::FAMILY.facts("deep.tsx", &nested(200_000));
        assert_eq!(refused.err(), Some(crate::Refusal::TooDeep), "{open}{close}");
    }
    let chain = format!("{}{{}}\nfunction kept() {{}}", "if (a) {}\nelse ".repeat(10_000));
    assert_eq!(symbols(&lower("chain.js", &chain)), ["kept"]);
}

#[test]
fn a_member_that_is_assigned_everywhere_has_few_places() {
    let facts = lower("counter.js", &format!("function Counter() {{ {} }}", "this.count = 0;".repeat(500)));
    assert_eq!(facts.named("count").len(), 32);
    assert_eq!(facts.references.len(), 500);
}

#[test]
fn a_doc_tag_with_a_part_missing_costs_nothing() {
    for tag in ["@template {Visitor}", "@import { Line } line", "@param {T}", "@typedef", "@type"] {
        assert_eq!(symbols(&lower("doc.js", &format!("/** {tag} */\nconst kept = (a) => a;"))), ["kept"]);
    }
}
