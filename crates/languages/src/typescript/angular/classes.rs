//! What components, directives and pipes give to templates, and the templates within their decorators.

use std::ops::Range;

use crowfly_facts::{
    Builder, Decorator, DefId, Expr, ExprId, FileFacts, Flags, Kind, LinkKind, List, Namespaces,
    RelationKind, Role, ScopeId, ScopeKind, Shape, Written,
};

use super::bindings::Attribute;
use super::selectors::{self, Match, Sought};
use super::template::Template;
use super::{INPUT, OUTPUT};
use crate::paths;

const CORE: &str = "@angular/core";
/// The methods that Angular calls, whether or not their class names their interface.
const HOOKS: &str = "ngAfterContentChecked ngAfterContentInit ngAfterViewChecked ngAfterViewInit ngDoCheck ngOnChanges \
    ngOnDestroy ngOnInit";

/// A class with one of Angular's decorators, as far as its options are written out.
#[derive(Default)]
struct Directive<'t> {
    names: Vec<(Sought<'t>, Match)>,
    template_url: Option<&'t str>,
    template: Option<Range<usize>>,
    host: Vec<Attribute>,
    /// The inputs and outputs that its options list, each with the host directive that has it, if one does.
    listed: Vec<(&'static str, Range<usize>, Option<ExprId>)>,
}

/// A member that is an input or an output.
struct Port {
    kind: &'static str,
    member: DefId,
    /// The string that gives it another name.
    alias: Option<Range<usize>>,
    /// What follows its name in a template.
    ending: &'static str,
}

/// The facts of a source file, with Angular's added.
pub(in crate::typescript) fn extend(path: &str, text: &str, facts: FileFacts) -> FileFacts {
    if !facts.has_name(CORE) {
        return facts;
    }
    let reader = Reader { facts: &facts, text };
    let directives =
        Vec::from_iter(facts.decorated().filter_map(|(id, it)| Some((id, reader.directive(it)?))));
    let members = facts.definitions().filter(|&(id, _)| facts.member_of(id).is_some());
    let ports = Vec::from_iter(members.flat_map(|(id, _)| reader.ports(id)));
    let hooks = HOOKS.split(' ').flat_map(|it| facts.named(it)).copied();
    let hooks = Vec::from_iter(hooks.filter(|&id| facts[id].kind == Kind::Method));
    let mut out = facts.reopen();
    hooks.into_iter().for_each(|id| out[id].flags |= Flags::CALLED_IMPLICITLY);
    ports.into_iter().for_each(|it| add_port(&mut out, text, it));
    directives.into_iter().for_each(|(class, it)| add_directive(&mut out, path, text, class, it));
    out.finish()
}

struct Reader<'f, 't> {
    facts: &'f FileFacts,
    text: &'t str,
}

impl<'f, 't> Reader<'f, 't> {
    /// The export of Angular's that a name starts with: `input` in `input.required<string>`.
    fn export(&self, mut expression: ExprId) -> Option<&'f str> {
        let (facts, mut last, mut is_followed) = (self.facts, None, false);
        loop {
            expression = match facts[expression] {
                Expr::Module(it) => return last.filter(|_| facts.specifier(it).path.starts_with(CORE)),
                Expr::Member { base, name, .. } => {
                    last = Some(&facts[name]);
                    base
                }
                Expr::Apply { base, .. } | Expr::Flow { declared: base, .. } => base,
                Expr::Name { name, scope, .. } if !std::mem::replace(&mut is_followed, true) => {
                    let &id = facts.scope_chain(scope).find_map(|it| facts.named_in(it, name).first())?;
                    facts[id].value.filter(|_| facts[id].kind == Kind::Alias)?
                }
                _ => return None,
            };
        }
    }

    /// What stands between the quotes of a string, or all of a word.
    fn content(&self, value: &Written) -> Option<Range<usize>> {
        let Range { start, end } = value.span.range();
        let quotes = usize::from(self.text.get(start..end)?.starts_with(['"', '\'', '`']));
        (matches!(value.shape, Shape::String(_)) && end - start >= 2 * quotes)
            .then(|| start + quotes..end - quotes)
    }

    fn items(&self, value: Option<&Written>) -> &'f [Written] {
        match value.map(|it| it.shape) {
            Some(Shape::List(items) | Shape::Object(items)) => &self.facts[items],
            _ => &[],
        }
    }

    fn option(&self, options: Option<&Written>, key: &str) -> Option<&'f Written> {
        self.items(options).iter().find(|it| self.facts.key(it) == Some(key))
    }

    fn directive(&self, decorator: &Decorator) -> Option<Directive<'t>> {
        let options = self.facts[decorator.arguments].first();
        let range = |key| self.content(self.option(options, key)?);
        let string = |key| range(key).map(|it| &self.text[it]);
        match self.export(decorator.expression)? {
            "Pipe" => {
                return Some(Directive {
                    names: vec![(Sought::Pipe(string("name")?), Match::Whole)],
                    ..Default::default()
                });
            }
            "Component" | "Directive" => {}
            _ => return None,
        }
        let exports = string("exportAs").into_iter().flat_map(|it| it.split(','));
        let exports = exports.map(|it| (Sought::Export(it.trim()), Match::Whole));
        let host = self.items(self.option(options, "host")).iter();
        let host = host.filter_map(|it| {
            Some(Attribute { name: self.content(&self.facts[it.key?])?, value: self.content(it)? })
        });
        let mut listed = self.listed(options, None);
        for hosted in self.items(self.option(options, "hostDirectives")) {
            let class = self
                .option(Some(hosted), "directive")
                .and_then(|it| self.facts.references_in(it.span).last());
            listed.extend(class.into_iter().flat_map(|it| self.listed(Some(hosted), Some(it.expression))));
        }
        Some(Directive {
            names: string("selector").into_iter().flat_map(selectors::alternatives).chain(exports).collect(),
            template_url: string("templateUrl"),
            template: range("template"),
            host: host.collect(),
            listed,
        })
    }

    fn listed(
        &self,
        options: Option<&Written>,
        hosted: Option<ExprId>,
    ) -> Vec<(&'static str, Range<usize>, Option<ExprId>)> {
        let of_kind = |(key, kind)| {
            let items = self.items(self.option(options, key)).iter();
            items.filter_map(move |it| {
                Some((kind, self.content(self.option(Some(it), "name").unwrap_or(it))?, hosted))
            })
        };
        [("inputs", INPUT), ("outputs", OUTPUT)].into_iter().flat_map(of_kind).collect()
    }

    fn ports(&self, member: DefId) -> Vec<Port> {
        let facts = self.facts;
        let decorators = facts.decorators(member).map(|it| (it.expression, it.arguments));
        let call = facts.initialiser(member).and_then(|it| facts.call_in(it));
        let call = call.and_then(|it| match facts[it.expression] {
            Expr::Call { callee, .. } => Some((callee, it.arguments)),
            _ => None,
        });
        let of_marker = |(callee, arguments): (ExprId, List<Written>)| {
            let (export, arguments) = (self.export(callee).unwrap_or_default(), &facts[arguments]);
            let kinds: &[_] = match export {
                "Input" | "input" => &[(INPUT, "")],
                "Output" | "output" | "outputFromObservable" => &[(OUTPUT, "")],
                "model" => &[(INPUT, ""), (OUTPUT, "Change")],
                _ => &[],
            };
            let first = arguments.first().filter(|_| export.starts_with(char::is_uppercase));
            let alias = self.option(arguments.last(), "alias").or(first).and_then(|it| self.content(it));
            kinds.iter().map(move |&(kind, ending)| Port { kind, member, alias: alias.clone(), ending })
        };
        decorators.chain(call).flat_map(of_marker).collect()
    }
}

fn add_port(out: &mut Builder, text: &str, Port { kind, member, alias, ending }: Port) {
    let (own, target) = (out.facts()[out[member].name].to_owned(), out.add(Expr::Definition(member)));
    let name = alias.clone().map_or(&*own, |it| &text[it]);
    let id = generate(out, out[member].scope, &format!("{kind}{name}{ending}"), out[member].offset, target);
    if name != own {
        return add_spelling(out, &format!("{name}{ending}"), out[member].offset, target);
    }
    out[id].stands_for = Some(member);
    // `[(width)]` needs the output `widthChange` to follow its input.
    let changed = out.intern(&format!("{own}Change"));
    if let Some(output) = out.binding_in(out[member].scope, changed).filter(|_| kind == INPUT) {
        let output = out.add(Expr::Definition(output));
        out.relate(RelationKind::Query, target, output);
    }
    if let Some(alias) = alias.filter(|_| ending.is_empty()) {
        out.refer(name, alias.start as u32, Role::Read, target, None);
    }
}

fn add_directive(out: &mut Builder, path: &str, text: &str, class: DefId, directive: Directive) {
    let (target, instance) = (out.add(Expr::Definition(class)), out.add(Expr::This(class)));
    for (sought, matching) in directive.names {
        sought.offer(out, matching, target);
        add_spelling(out, sought.word(), out[class].offset, target);
    }
    if let Some(template) = directive.template_url.and_then(|it| paths::join(paths::folder(path), it)) {
        out.offer(LinkKind::Context, &template, instance);
    }
    let members = out.members(class);
    for (kind, entry, hosted) in directive.listed {
        // An entry is `member`, or `member: alias`.
        let written = &text[entry.clone()];
        let (own, name) = written.split_once(':').unwrap_or((written, written));
        let member = match hosted.map(|it| out.add(Expr::Instance(it))) {
            Some(hosted) => out.member(hosted, &format!("{kind}{}", own.trim_end()), Namespaces::all()),
            None => out.member(instance, own.trim_end(), Namespaces::VALUE),
        };
        out.refer_if_found(own.trim_end(), entry.start as u32, Role::Read, member);
        generate(out, members, &format!("{kind}{}", name.trim()), entry.start as u32, member);
        add_spelling(out, name.trim(), entry.start as u32, member);
    }
    Template::lower(out, text, instance, true, |template| {
        directive.host.iter().for_each(|it| template.host_binding(it));
        directive.template.into_iter().for_each(|it| template.markup(it));
    });
}

fn generate(out: &mut Builder, scope: ScopeId, name: &str, offset: u32, target: ExprId) -> DefId {
    let id = out.define_in(scope, name, Kind::Alias, offset);
    (out[id].flags, out[id].namespaces, out[id].value) =
        (Flags::UNSPELLED, Namespaces::ATTRIBUTE, Some(target));
    id
}

/// Makes a search for the uses of `target` look for `word` too. As it is an alias, a rename leaves it.
fn add_spelling(out: &mut Builder, word: &str, offset: u32, target: ExprId) {
    out.scope = ScopeId::ROOT;
    let unseen = out.enter(ScopeKind::Module, None);
    generate(out, unseen, word, offset, target);
}
