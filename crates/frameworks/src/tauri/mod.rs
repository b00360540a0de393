//! Tauri's commands and events, between a web front end and Rust.

use crate::Framework;
use crate::events::Part::{Name, Text};
use crate::events::{Bus, Cargo, FIRST_TEXT, SCRIPTS, at, names};

const WEB: Bus = Bus {
    languages: SCRIPTS,
    markers: &["tauri"],
    libraries: &["@tauri-apps/api", "window.__TAURI__"],
    ..Bus::EMPTY
};
const CORE: Bus = Bus { languages: &["rust"], markers: &["tauri"], libraries: &["tauri"], ..Bus::EMPTY };

pub(crate) const FRAMEWORK: Framework = Framework {
    buses: &[
        Bus {
            name: "tauri commands",
            cargo: Cargo::Calls,
            sends: &[names(&["invoke"]).sends(&[FIRST_TEXT])],
            ..WEB
        },
        Bus {
            name: "tauri commands",
            cargo: Cargo::Calls,
            receives: &[names(&["command"]).decorates(&[Name])],
            ..CORE
        },
        Bus {
            name: "tauri events",
            sends: &[names(&["emit"]).sends(&[FIRST_TEXT]), names(&["emitTo"]).sends(&[Text(at(1))])],
            receives: &[names(&["listen", "once"]).registers(at(1), &[FIRST_TEXT])],
            ..WEB
        },
        Bus {
            name: "tauri events",
            sends: &[
                names(&["emit", "emit_all", "emit_filter"]).sends(&[FIRST_TEXT]),
                names(&["emit_to"]).sends(&[Text(at(1))]),
            ],
            receives: &[names(&["listen", "listen_any", "listen_global", "once", "once_any", "once_global"])
                .registers(at(1), &[FIRST_TEXT])],
            ..CORE
        },
    ],
    ..Framework::EMPTY
};
