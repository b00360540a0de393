//! The page around a picture: as the server gives it, and as it is saved.

use crowfly_query::picture::{Address, Picture, Scene};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::links::{Links, breakable};
use crate::{Editor, LayoutError, assets, drawing, legend, panel};

const KEYS: [(&str, &str); 9] = [
    ("/", "Search"),
    ("← ↑ → ↓", "Move to the next box"),
    ("Enter", "Go down into a box, or select it"),
    ("Space", "Show or hide a box's callers or callees"),
    ("p", "Move between the picture and the panel"),
    ("e", "Open what is selected in the editor"),
    ("Esc", "Select nothing"),
    ("+ − 0", "Zoom in, zoom out, fit"),
    ("?", "Show these keys"),
];

/// What every address gets first. Its script asks for the [`content`].
pub fn shell() -> String {
    let head = html! {
        link rel="icon" href="icon.svg";
        link rel="stylesheet" href="style.css";
        @for name in assets::script_names() { link rel="modulepreload" href=(name); }
        script type="module" src="main.js" {}
    };
    let body = html! {
        header {
            a.brand href="?" { "crowfly" }
            nav aria-label="Views" {
                a href="?" data-view="project" { "Project" }
                a href="?flow=" data-view="flow" { "Flows" }
                a href="?change=" data-view="change" { "Change" }
            }
            form role="search" {
                input #search type="search" name="q" list="names" autocomplete="off" spellcheck="false" aria-label="Search"
                    placeholder="A symbol, a path, a route or words";
                datalist #names {}
            }
            a.button #save href="saved.html" download="crowfly.html" title="Save this picture as one page" { "Save" }
            button #help-button popovertarget="help" aria-label="Keys" title="Keys" { "?" }
            div #help popover {
                dl { @for (key, effect) in KEYS { dt { kbd { (key) } } dd { (effect) } } }
            }
        }
        main #content {
            noscript { p.notice { "This page needs JavaScript. " code { "crowfly view --output FILE" } " saves one that does not." } }
        }
        p #status role="status" {}
    };
    document("crowfly", &head, &body, "live")
}

/// A picture, to go into the [`shell`].
pub fn content(picture: &Picture, editor: &Editor) -> Result<String, LayoutError> {
    Ok(view(Links { picture, editor: Some(editor) })?.into_string())
}

/// What goes into the [`shell`] when a question has failed.
pub fn failure(address: &Address, message: &str) -> String {
    let markup = html! {
        div #view data-address=(address) data-view=(view_name(&address.scene)) {
            section.stage {
                div.heading { h1 tabindex="-1" { "No picture" } (form(&address.scene, None)) }
                div.notice role="alert" {
                    p { (with_code(message)) }
                    p.choices { a.button href={ "?" (address) } { "Try again" } a.button href="?" { "Go to the project" } }
                }
            }
        }
    };
    markup.into_string()
}

/// A picture as one page that loads nothing, runs nothing, and names no path outside the project.
pub fn saved(picture: &Picture) -> Result<String, LayoutError> {
    let head = html! {
        meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
        style { (PreEscaped(assets::STYLE)) }
    };
    let body = html! { main { (view(Links { picture, editor: None })?) } };
    Ok(document(&picture.title, &head, &body, "saved"))
}

fn document(title: &str, head: &Markup, body: &Markup, class: &str) -> String {
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                (head)
            }
            body.(class) { (body) }
        }
    };
    markup.into_string()
}

fn view(links: Links<'_>) -> Result<Markup, LayoutError> {
    let (picture, scene) = (links.picture, &links.picture.address.scene);
    let (is_drawn, is_live) = (!picture.nodes.is_empty(), links.is_live());
    Ok(html! {
        div #view data-address=[is_live.then_some(&picture.address)] data-view=(view_name(scene))
            data-scene=[is_live.then(|| Address::from(scene.clone()))] {
            section.stage {
                div.heading {
                    div.words {
                        @if !picture.trail.is_empty() {
                            nav.trail aria-label="Folders" { @for it in &picture.trail { (links.text(&it.text, Some(&it.action))) } }
                        }
                        h1 tabindex="-1" { (breakable(&picture.title)) }
                    }
                    @if is_live { (form(scene, picture.start.as_deref())) }
                    p.summary { @for it in &picture.summary { (with_code(it)) " " } @if is_live { (picture.hint) } }
                }
                @if is_drawn {
                    div #canvas tabindex=[(!is_live).then_some(0)] { (drawing::of(links)?) }
                } @else {
                    div.lists { @for it in &picture.lists { (panel::list(links, it)) } }
                }
                div.footing {
                    @if is_drawn { (legend::of(picture)) }
                    @if is_drawn && is_live {
                        div.zoom {
                            button data-zoom="out" aria-label="Zoom out" { "−" }
                            button data-zoom="fit" { "Fit" }
                            button data-zoom="in" aria-label="Zoom in" { "+" }
                        }
                    }
                    (caveats(&picture.caveats))
                }
            }
            @if let Some(it) = &picture.panel { (panel::of(links, it)) }
        }
    })
}

/// Long ones would crowd out the picture, so they are behind their count.
fn caveats(all: &[String]) -> Markup {
    const LONG_BYTES: usize = 260;
    html! {
        @if all.iter().map(String::len).sum::<usize>() > LONG_BYTES {
            details.caveats {
                summary { "Some things may be missing: " (all.len()) @if all.len() == 1 { " note" } @else { " notes" } }
                @for it in all { p { (with_code(it)) } }
            }
        } @else if !all.is_empty() {
            p.caveats { @for it in all { (with_code(it)) " " } }
        }
    }
}

fn view_name(scene: &Scene) -> &'static str {
    match scene {
        Scene::Project { .. } => "project",
        Scene::Symbol { .. } => "symbol",
        Scene::Flow { .. } => "flow",
        Scene::Change { .. } => "change",
        Scene::Search { .. } => "search",
    }
}

/// The one thing more that a scene can be asked: where paths end, or what to compare with.
fn form(scene: &Scene, start: Option<&str>) -> Markup {
    let field = |label: &str, name: &str, value: &str, example: &str| {
        html! {
            label { (label) " " input name=(name) value=(value) placeholder=(example) autocomplete="off" spellcheck="false"; }
        }
    };
    html! {
        @if let Scene::Change { base } = scene {
            form { (field("Against", "change", base, "HEAD")) }
        } @else if let Some(start) = start {
            @let to = if let Scene::Flow { to, .. } = scene { to.as_str() } else { "" };
            form { input type="hidden" name="flow" value=(start); (field("Paths to", "to", to, "a function")) }
        }
    }
}

/// A sentence whose commands stand between backticks.
fn with_code(sentence: &str) -> Markup {
    html! {
        @for (position, piece) in sentence.split('`').enumerate() {
            @if position % 2 == 1 { code { (piece) } } @else { (piece) }
        }
    }
}
