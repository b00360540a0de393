//! Tags, and the variables that they bind.
//!
//! See <https://docs.djangoproject.com/en/stable/ref/templates/builtins/> and
//! <https://jinja.palletsprojects.com/en/stable/templates/>.

use crowfly_facts::{Expr, ExprId, Kind, LinkKind, Namespaces, Role, Span};

use super::Lowering;
use super::tokens::{self, Token, TokenKind};

/// A variable with its value.
type Binding<'t> = (Token<'t>, ExprId);

impl<'t> Lowering<'t> {
    pub(super) fn template(&mut self) {
        let (text, mut position) = (self.text, 0);
        while let Some(start) = text[position..].find('{').map(|it| position + it) {
            position = start + 1;
            let closer = match text.as_bytes().get(position) {
                Some(b'{') => "}}",
                Some(b'%') => "%}",
                Some(b'#') => "#}",
                _ => continue,
            };
            let inner = start + 2;
            let Some(end) = text[inner..].find(closer).map(|it| inner + it) else { return };
            position = end + 2;
            let code = text[inner..end].trim_end_matches(['-', '+']);
            let tokens = || tokens::of(code, inner);
            match closer {
                "#}" => self.out.comment(Span::from(start..position)),
                "}}" => _ = self.expressions(&tokens()),
                _ => position = self.tag(&tokens(), position),
            }
        }
    }

    /// Lowers a tag that ends at `end`, and gives the position at which to go on.
    fn tag(&mut self, tokens: &[Token<'t>], end: usize) -> usize {
        let mut tokens = tokens.iter().skip_while(|it| it.kind == TokenKind::Mark).copied();
        let (Some(name), rest) = (tokens.next(), Vec::from_iter(tokens)) else { return end };
        match name.text {
            "comment" | "verbatim" | "raw" => {
                let closer = self.text[end..]
                    .find(&format!("end{}", name.text))
                    .map_or(self.text.len(), |it| end + it);
                if name.is("comment") {
                    self.out.comment(Span::from(end..closer));
                }
                return closer;
            }
            "for" => self.for_loop(&rest),
            "with" | "blocktrans" | "blocktranslate" | "trans"
                if !rest.first().is_some_and(|it| it.kind == TokenKind::String) =>
            {
                let bindings = self.bindings(&rest);
                self.open(name.text, &bindings);
            }
            "macro" | "call" => {
                let parameters = rest.windows(2).filter(|it| it[0].is("(") || it[0].is(","));
                let parameters =
                    parameters.filter(|it| it[1].kind == TokenKind::Name).map(|it| (it[1], ExprId::UNKNOWN));
                if name.is("call") {
                    self.expressions(&rest);
                }
                self.open(
                    name.text,
                    &Vec::from_iter(parameters.filter(|_| name.is("macro") || rest[0].is("("))),
                );
            }
            "set" => self.set(&rest),
            "include" | "extends" | "import" | "from" => self.include(name.text, &rest),
            "load" | "block" | "autoescape" | "templatetag" => {}
            closer if closer.starts_with("end") => {
                if let Some(position) = self.open.iter().rposition(|it| it.0 == &closer[3..]) {
                    self.context = self.open[position].1;
                    self.open.truncate(position);
                }
            }
            _ => {
                self.filter(name);
                // What a tag of a library leaves `as` a variable is not known.
                let (arguments, result) = match &rest[..] {
                    [arguments @ .., word, result] if word.is("as") => {
                        (arguments, Some((*result, ExprId::UNKNOWN)))
                    }
                    all => (all, None),
                };
                self.expressions(arguments);
                self.context = self.inner_context(result.as_slice(), Some(self.context));
            }
        }
        end
    }

    fn for_loop(&mut self, tokens: &[Token<'t>]) {
        let split = tokens.iter().position(|it| it.is("in")).unwrap_or(tokens.len());
        let (targets, rest) = (&tokens[..split], tokens.get(split + 1..).unwrap_or_default());
        let (items, condition) = self.expression(rest);
        let item = self.item(items);
        let names = Vec::from_iter(targets.iter().filter(|it| it.kind == TokenKind::Name).copied());
        let bindings = Vec::from_iter((0..).zip(&names).take(16).map(|(index, &name)| match names.len() {
            1 => (name, item),
            _ => (name, self.out.add(Expr::Part { base: item, index, otherwise: ExprId::UNKNOWN })),
        }));
        self.open("for", &bindings);
        self.expressions(condition);
    }

    fn set(&mut self, tokens: &[Token<'t>]) {
        let split = tokens.iter().position(|it| it.is("=")).unwrap_or(tokens.len());
        let value = self.expressions(tokens.get(split + 1..).unwrap_or_default());
        let bindings = match &tokens[..split] {
            // A branch may have set it, so what it was before may still hold.
            [name] if !self.set.insert(name.text) => {
                let before = self.out.member(self.context, name.text, Namespaces::all());
                vec![(*name, self.out.union([value, before]))]
            }
            [name] => vec![(*name, value)],
            names if names.iter().any(|it| it.is(".")) => Vec::new(),
            names => names
                .iter()
                .filter(|it| it.kind == TokenKind::Name)
                .map(|&it| (it, ExprId::UNKNOWN))
                .collect(),
        };
        self.context = self.inner_context(&bindings, Some(self.context));
    }

    /// Lowers `a=x b=y`, or the older `x as a`.
    fn bindings(&mut self, mut tokens: &[Token<'t>]) -> Vec<Binding<'t>> {
        let mut bindings = Vec::new();
        while !tokens.is_empty() {
            tokens = match tokens {
                [name, mark, rest @ ..] if mark.is("=") && name.kind == TokenKind::Name => {
                    let (value, rest) = self.expression(rest);
                    bindings.push((*name, value));
                    rest
                }
                _ => match self.expression(tokens) {
                    (value, [word, name, rest @ ..]) if word.is("as") => {
                        bindings.push((*name, value));
                        rest
                    }
                    (_, rest) => rest,
                },
            };
        }
        bindings
    }

    /// A template that another includes or extends has its variables.
    fn include(&mut self, tag: &str, tokens: &[Token<'t>]) {
        let [name, rest @ ..] = tokens else { return };
        if name.kind != TokenKind::String {
            self.expressions(tokens);
            return;
        }
        let file = crate::paths::file_name(name.text);
        let template = self.out.link(LinkKind::Template, name.text);
        self.out.refer_if_found(file, name.end() - file.len() as u32, Role::Call, template);
        if matches!(tag, "include" | "extends") {
            let bindings = self.bindings(rest);
            let is_isolated = rest.iter().any(|it| it.is("only") || it.is("without"));
            let context = self.inner_context(&bindings, (!is_isolated).then_some(self.context));
            self.out.offer(LinkKind::Context, name.text, context);
        }
    }

    fn open(&mut self, tag: &'t str, bindings: &[Binding<'t>]) {
        self.open.push((tag, self.context));
        self.context = self.inner_context(bindings, Some(self.context));
    }

    /// A context with some variables besides those of `outer`.
    fn inner_context(&mut self, bindings: &[Binding<'t>], outer: Option<ExprId>) -> ExprId {
        if let (Some(outer), []) = (outer, bindings) {
            return outer;
        }
        let object = self.out.define_unnamed("", Kind::Object, Span::default());
        self.out[object].declared = outer.map(|it| self.out.add(Expr::TypeOf(it)));
        let scope = self.out.members(object);
        for &(name, value) in bindings {
            let id = self.out.define_in(scope, name.text, Kind::Variable, name.offset);
            self.out[id].value = Some(value);
        }
        self.out.add(Expr::Definition(object))
    }
}
