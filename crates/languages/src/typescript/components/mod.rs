//! Single-file components: Vue, Svelte, Astro and MDX.
//!
//! oxc is shown the file with everything but its code blanked, so every token keeps its position.
//! The file as a whole is a function that is named after it, and its default export.

mod contract;
mod directives;
mod markup;
mod mdx;
mod template;

use std::ops::Range;

use crowfly_facts::{
    Builder, DEFAULT_EXPORT, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, ScopeId, ScopeKind,
    Span,
};
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_span::{GetSpan, SourceType};

pub(super) use self::contract::Contract;
use self::markup::Markup;
use super::lowering::Lowering;
use super::parse;
use crate::kit::FrontEnd;
use crate::paths;
use crate::words::{capitalised, lists};

/// The tags that Vue leaves to the browser, whatever components there are.
const ELEMENTS: &str = "a abbr address animate area article aside audio b base bdi bdo blockquote body br button \
    canvas caption circle cite code col colgroup component data datalist dd defs del desc details dfn dialog div dl \
    dt ellipse em embed fieldset figcaption figure filter footer form g h1 h2 h3 h4 h5 h6 head header hgroup hr html \
    i iframe image img input ins kbd label legend li line link main map mark marker mask math menu meta meter nav \
    noscript object ol optgroup option output p param path pattern picture polygon polyline pre progress q rect rp \
    rt ruby s samp script search section select set slot small source span stop strong style sub summary sup svg \
    switch symbol table tbody td template text textarea tfoot th thead time title tr track tspan u ul use var video \
    view wbr";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Framework {
    Vue,
    Svelte,
    Astro,
    Mdx,
}

impl Framework {
    pub(super) fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "vue" => Some(Self::Vue),
            "svelte" => Some(Self::Svelte),
            "astro" => Some(Self::Astro),
            "mdx" => Some(Self::Mdx),
            _ => None,
        }
    }

    /// Whether its expressions may have markup in them.
    fn has_jsx(self) -> bool {
        matches!(self, Self::Astro | Self::Mdx)
    }

    fn is_component(self, tag: &str) -> bool {
        tag.starts_with(char::is_uppercase) || tag.contains('.') || self == Self::Vue && !lists(ELEMENTS, tag)
    }
}

pub(super) fn lower(framework: Framework, path: &str, text: &str) -> FileFacts {
    let markup = Markup::read(framework, text);
    let source_type = match markup.is_typescript {
        true => SourceType::ts().with_jsx(markup.has_jsx).with_module(true),
        false => SourceType::jsx().with_module(true),
    };
    let mut lowering = Lowering::new(Builder::default(), path, text);
    lowering.is_javascript = !markup.is_typescript;
    lowering.is_module = true;
    let component = lowering.define_component(framework);
    lowering.contract = (framework == Framework::Vue).then(|| Contract::of(component));
    let allocator = Allocator::default();
    let read = |scripts: &[Range<usize>], builder: &mut Builder| {
        let shown = allocator.alloc_str(&shown(text, scripts, b';'));
        parse::leniently(&allocator, shown, source_type, builder)
    };
    if let Some(program) = read(&markup.scripts, &mut lowering.builder) {
        lowering.program(&program);
    }
    lowering.export_component(component);
    lowering.keeping_scope(|this| this.component_template(framework, &markup));
    markup.scripts.iter().chain(&markup.expressions).for_each(|code| lowering.note_updates(code.clone()));
    if let Some(program) = read(&markup.page_scripts, &mut lowering.builder) {
        lowering.page_scripts(&program, &markup.page_scripts);
    }
    if framework == Framework::Svelte {
        lowering.subscriptions();
    }
    markup.comments.into_iter().for_each(|comment| lowering.builder.comment(comment.into()));
    lowering.builder.finish()
}

/// `text` with only its `parts`, and `separator` just before each but the first.
fn shown(text: &str, parts: &[Range<usize>], separator: u8) -> String {
    let end = parts.last().map_or(0, |last| last.end);
    let mut shown: Vec<u8> =
        text.bytes().take(end).map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
    for (position, part) in parts.iter().enumerate() {
        shown[part.clone()].copy_from_slice(&text.as_bytes()[part.clone()]);
        if position > 0 {
            shown[part.start - 1] = separator;
        }
    }
    String::from_utf8(shown).unwrap_or_default()
}

/// `price-tag` as `priceTag`.
pub(super) fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    words.next().map(str::to_owned).into_iter().chain(words.map(capitalised)).collect()
}

/// How a Vue template may spell `PriceTag` or `priceTag`.
pub(super) fn kebab_case(name: &str) -> String {
    let mut kebab = String::new();
    for letter in name.chars() {
        kebab.extend((letter.is_ascii_uppercase() && !kebab.is_empty()).then_some('-'));
        kebab.push(letter.to_ascii_lowercase());
    }
    kebab
}

/// `PriceTag` for `price-tag.vue` and for `PriceTag/index.vue`; `Page` for `+page.svelte`.
fn component_name(path: &str) -> String {
    let stem =
        paths::file_name(path).split('.').find(|it| it.contains(char::is_alphanumeric)).unwrap_or_default();
    let folder = paths::file_name(paths::folder(path));
    let name = if stem == "index" && folder.contains(char::is_alphanumeric) { folder } else { stem };
    name.split(|it: char| !it.is_alphanumeric()).map(capitalised).collect()
}

impl Lowering<'_> {
    /// No name in the file finds it, as the script may use its name for something else.
    fn define_component(&mut self, framework: Framework) -> DefId {
        let scope = self.keeping_scope(|this| this.builder.enter(ScopeKind::Module, None));
        // A page is often named after the component that it describes, so it keeps the whole name of its file.
        let is_page = framework == Framework::Mdx;
        let name = if is_page { paths::file_name(self.path).to_owned() } else { component_name(self.path) };
        let id = self.define_in(scope, &name, Kind::Function, 0);
        self.builder[id].flags.set(Flags::CALLED_IMPLICITLY, is_page);
        self.builder[id].span = Span::from(0..self.text.len());
        self.builder[id].namespaces = Namespaces::VALUE | Namespaces::TYPE;
        self.builder[id].value = Some(ExprId::UNKNOWN);
        self.is_component = true;
        id
    }

    /// A script that exports a class or a name as its default has said what the component is.
    fn export_component(&mut self, component: DefId) {
        let default = self.builder.intern(DEFAULT_EXPORT);
        if self.builder.binding_in(self.exports, default).is_none() {
            let component = self.builder.add(Expr::Definition(component));
            self.alias(self.exports, DEFAULT_EXPORT, None, component);
        }
    }

    fn page_scripts(&mut self, program: &Program, scripts: &[Range<usize>]) {
        self.comments(program);
        let mut rest = &program.body[..];
        for script in scripts {
            let (own, later) =
                rest.split_at(rest.partition_point(|it| (it.span().start as usize) < script.end));
            self.builder.scope = ScopeId::ROOT;
            self.exports = self.builder.enter(ScopeKind::Module, None);
            self.frame.variables = self.builder.enter(ScopeKind::Module, None);
            self.builder.set_flow_state(Default::default());
            self.statements(own);
            rest = later;
        }
    }

    /// Svelte's `$cart` reads the store `cart`.
    fn subscriptions(&mut self) {
        let facts = self.builder.facts();
        let stores = facts.references.iter().filter_map(|reference| {
            let start = reference.offset as usize;
            let store = self.text.get(start..start + facts[reference.name].len())?.strip_prefix('$')?;
            let is_member = self.text[..start].ends_with('.') && !self.text[..start].ends_with("...");
            (!is_member).then_some((store, reference.offset, reference.role))
        });
        for (store, offset, role) in stores.collect::<Vec<_>>() {
            // `$state(…)` is a rune, even beside a variable `state`.
            let is_rune = ["state", "props", "derived", "effect"].contains(&store)
                && self.text[offset as usize + 1 + store.len()..].starts_with(['(', '<']);
            if !is_rune && self.binding(store).is_some() {
                let variable = self.builder.name(store, Namespaces::VALUE);
                self.builder.refer(store, offset + 1, role, variable, None);
            }
        }
    }
}
