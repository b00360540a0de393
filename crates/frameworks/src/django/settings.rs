//! The modules that `django.conf.settings` reads. See <https://docs.djangoproject.com/en/stable/topics/settings/>.

use crowfly_facts::{Anchor, Builder, FileFacts, LinkKind};

use super::models::{self, USER_MODEL};
use crate::spelled;

/// The stub of `settings` has the members of what is offered under this name.
const NAME: &str = "django";
const VARIABLE: &str = "DJANGO_SETTINGS_MODULE";

pub(super) enum Offer {
    /// A module of settings, by its dotted name.
    Named(String),
    /// This file, by its path without the extension.
    Itself(String),
    /// The model of users, by its label.
    User(String),
}

pub(super) fn read(path: &str, facts: &FileFacts) -> Vec<Offer> {
    let mut found = Vec::new();
    for call in facts.calls() {
        if let [key, value] = &facts[call.arguments]
            && facts.string(key) == Some(VARIABLE)
        {
            found.extend(facts.string(value).map(|it| Offer::Named(it.to_owned())));
        }
    }
    // The variable is often set outside Python, so a module also counts if it is plainly one of settings.
    if !path.contains("settings") && !facts.has_name("INSTALLED_APPS") {
        return found;
    }
    let top = |name| facts.named(name).iter().copied().find(|&it| facts[it].scope == facts.exports);
    let extends_another = path.contains("settings")
        && !path.contains("test_")
        && facts.globs_of(facts.exports).next().is_some()
        && facts.definitions().all(|(_, it)| !it.kind.is_class());
    if top("INSTALLED_APPS").is_some() || extends_another {
        found.extend(
            path.strip_suffix(".py").map(|it| Offer::Itself(it.trim_end_matches("/__init__").to_owned())),
        );
        let user = top(USER_MODEL).and_then(|it| spelled::quoted(facts, facts.initialiser(it)?));
        found.extend(user.map(|it| Offer::User(it.text.to_owned())));
    }
    found
}

impl Offer {
    pub(super) fn write(&self, out: &mut Builder) {
        let (kind, name, target) = match self {
            Self::Named(module) => (LinkKind::Settings, NAME, out.module(module)),
            Self::Itself(path) => (LinkKind::Settings, NAME, out.import(Anchor::Root.at(path))),
            Self::User(label) => {
                (LinkKind::Model, USER_MODEL, out.link(LinkKind::Model, &models::key(label)))
            }
        };
        out.offer(kind, name, target);
    }
}
