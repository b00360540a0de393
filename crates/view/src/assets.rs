//! The page's own files, which are part of the program.

pub(crate) const STYLE: &str = concat!(
    include_str!("../page/theme.css"),
    include_str!("../page/frame.css"),
    include_str!("../page/drawing.css"),
    include_str!("../page/panel.css"),
);

const SCRIPTS: [(&str, &str); 6] = [
    ("dom.js", include_str!("../page/dom.js")),
    ("keyboard.js", include_str!("../page/keyboard.js")),
    ("main.js", include_str!("../page/main.js")),
    ("navigation.js", include_str!("../page/navigation.js")),
    ("search.js", include_str!("../page/search.js")),
    ("viewport.js", include_str!("../page/viewport.js")),
];

/// One of the files that the page loads.
#[derive(Clone, Copy, Debug)]
pub struct Asset {
    /// For the `Content-Type` header.
    pub media_type: &'static str,
    /// Its text.
    pub text: &'static str,
}

/// The file of that name beside the page.
pub fn asset(name: &str) -> Option<Asset> {
    let (media_type, text) = match name {
        "style.css" => ("text/css; charset=utf-8", STYLE),
        "icon.svg" => ("image/svg+xml", include_str!("../page/icon.svg")),
        _ => ("text/javascript; charset=utf-8", SCRIPTS.iter().find(|it| it.0 == name)?.1),
    };
    Some(Asset { media_type, text })
}

pub(crate) fn script_names() -> impl Iterator<Item = &'static str> {
    SCRIPTS.iter().map(|it| it.0)
}
