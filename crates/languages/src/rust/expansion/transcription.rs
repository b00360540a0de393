//! Writing out the right side of a rule ("Transcribing"), and what `paste!` makes of it.

use heck::{ToSnakeCase, ToUpperCamelCase};

use super::Budget;
use super::fragments::Fragment;
use super::matching::{Binding, Bindings};
use super::source_map::{Origin, Source};
use super::trees::{self, Leaf, Tree};
use crate::rust::lexer::Lexeme;

pub(super) enum Template {
    Token(Leaf),
    Group(Leaf, Vec<Template>, Leaf),
    /// The dollar and the name.
    Metavariable(Leaf, Leaf),
    Repetition(Vec<Template>, Option<Leaf>),
}

pub(super) fn templates(mut trees: &[Tree]) -> Vec<Template> {
    let mut all = Vec::new();
    loop {
        let (template, rest) = match trees {
            [] => return all,
            [dollar, Tree::Group(_, inside, _), after @ ..]
                if dollar.is("$")
                    && let Some((separator, _)) = trees::repetition(after) =>
            {
                (
                    Template::Repetition(templates(inside), separator.cloned()),
                    &after[1 + usize::from(separator.is_some())..],
                )
            }
            [Tree::Leaf(dollar), Tree::Leaf(name), rest @ ..] if &*dollar.text == "$" => {
                (Template::Metavariable(dollar.clone(), name.clone()), rest)
            }
            [Tree::Leaf(token), rest @ ..] => (Template::Token(token.clone()), rest),
            [Tree::Group(open, inside, close), rest @ ..] => {
                (Template::Group(open.clone(), templates(inside), close.clone()), rest)
            }
        };
        all.push(template);
        trees = rest;
    }
}

pub(super) fn transcribe(
    body: &[Template],
    bindings: &Bindings<'_>,
    budget: &mut Budget,
) -> Option<Vec<Tree>> {
    let mut trees = Vec::new();
    Transcriber { bindings, mark: budget.new_number(), rounds: Vec::new(), budget }
        .write(body, &mut trees)?;
    Some(trees)
}

struct Transcriber<'t, 'a> {
    bindings: &'t Bindings<'a>,
    mark: u32,
    /// The round of each repetition around this point, outermost first.
    rounds: Vec<usize>,
    budget: &'t mut Budget,
}

impl<'t, 'a> Transcriber<'t, 'a> {
    fn write(&mut self, templates: &[Template], out: &mut Vec<Tree>) -> Option<()> {
        for template in templates {
            self.budget.spend(1)?;
            match template {
                Template::Token(token) => out.push(Tree::Leaf(self.marked(token))),
                Template::Group(open, templates, close) => {
                    let mut inside = Vec::new();
                    self.write(templates, &mut inside)?;
                    out.push(Tree::Group(self.marked(open), inside.into(), self.marked(close)));
                }
                Template::Metavariable(dollar, name) => match self.binding(&name.text) {
                    Some(&Binding::One(trees, fragment)) => self.write_fragment(trees, fragment, out)?,
                    Some(Binding::Many(_)) => return None,
                    None => out.extend([dollar, name].map(|it| Tree::Leaf(self.marked(it)))),
                },
                Template::Repetition(inside, separator) => {
                    for round in 0..self.count(inside)? {
                        out.extend(
                            separator.iter().filter(|_| round > 0).map(|it| Tree::Leaf(self.marked(it))),
                        );
                        self.rounds.push(round);
                        self.write(inside, out)?;
                        self.rounds.pop();
                    }
                }
            }
        }
        Some(())
    }

    fn write_fragment(&mut self, trees: &[Tree], fragment: Fragment, out: &mut Vec<Tree>) -> Option<()> {
        let (start, mut size) = (out.len(), 0);
        trees.iter().for_each(|it| it.for_each_leaf(&mut |leaf| size += 1 + leaf.text.len() / 16));
        self.budget.spend(size)?;
        match trees {
            // An expression stays one operand, whatever is put around it.
            [first, _, ..] if fragment == Fragment::Expression => {
                out.push(Tree::made_up(["(", ")"], trees.to_vec(), first.first().origin));
            }
            _ => out.extend_from_slice(trees),
        }
        if !fragment.is_transparent() {
            let number = self.budget.new_number();
            for Tree::Leaf(first) | Tree::Group(first, ..) in &mut out[start..] {
                first.origin.fragment = number;
            }
        }
        Some(())
    }

    fn marked(&self, token: &Leaf) -> Leaf {
        Leaf { origin: Origin { mark: self.mark, ..token.origin }, ..token.clone() }
    }

    /// What a metavariable stands for in the current rounds.
    fn binding(&self, name: &str) -> Option<&'t Binding<'a>> {
        let (_, whole) = self.bindings.iter().find(|(it, _)| *it == name)?;
        self.rounds.iter().try_fold(whole, |binding, &round| match binding {
            Binding::Many(each) => each.get(round),
            one => Some(one),
        })
    }

    /// How often a repetition goes round: as often as its first metavariable that repeats.
    fn count(&self, templates: &[Template]) -> Option<usize> {
        templates.iter().find_map(|template| match template {
            Template::Token(_) => None,
            Template::Group(_, inside, _) | Template::Repetition(inside, _) => self.count(inside),
            Template::Metavariable(_, name) => match self.binding(&name.text)? {
                Binding::Many(each) => Some(each.len()),
                Binding::One(..) => None,
            },
        })
    }
}

/// The arguments of `paste!`, with one identifier for each `[<get_ $name:lower>]`.
pub(super) fn pasted(trees: &[Tree]) -> Option<Vec<Tree>> {
    let paste = |tree: &Tree| match tree {
        Tree::Group(_, inside, _)
            if tree.is("[")
                && let [open, pieces @ .., close] = &inside[..]
                && open.is("<")
                && close.is(">") =>
        {
            identifier(pieces).map(Tree::Leaf)
        }
        Tree::Group(open, inside, close) => {
            Some(Tree::Group(open.clone(), pasted(inside)?.into(), close.clone()))
        }
        leaf => Some(leaf.clone()),
    };
    trees.iter().map(paste).collect()
}

fn identifier(mut pieces: &[Tree]) -> Option<Leaf> {
    let mut origins = pieces.iter().map(|it| it.first().origin);
    let origin = match origins.rfind(|it| it.is_argument() || it.source == Source::Pasted) {
        Some(argument) => Origin::new(Source::Pasted, argument.offset),
        None => Origin::new(Source::Nowhere, 0),
    };
    let mut text = String::new();
    while let [piece, rest @ ..] = pieces {
        let mut word = piece.text().trim_start_matches("r#").trim_matches('"').to_owned();
        pieces = rest;
        while let [colon, case, rest @ ..] = pieces
            && colon.is(":")
        {
            word = match case.text() {
                "lower" => word.to_lowercase(),
                "upper" => word.to_uppercase(),
                "snake" => word.to_snake_case(),
                "camel" => word.to_upper_camel_case(),
                _ => return None,
            };
            pieces = rest;
        }
        text += &word;
    }
    Some(Leaf { kind: Lexeme::Word, text: text.into(), origin })
}
