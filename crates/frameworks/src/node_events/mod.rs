//! Node's `EventEmitter` and the packages that copy it. A key is the emitter and the event's name.

use crate::Framework;
use crate::events::Part::Subject;
use crate::events::{Bus, FIRST_TEXT, SCRIPTS, at, names};

pub(crate) const FRAMEWORK: Framework = Framework {
    buses: &[Bus {
        name: "emitter",
        languages: SCRIPTS,
        markers: &["EventEmitter", "EventEmitter2", "Emitter", "eventemitter3", "mitt"],
        libraries: &["events", "node:events", "eventemitter2", "eventemitter3", "mitt"],
        sends: &[names(&["emit", "emitAsync"]).taking(1, usize::MAX).sends(&[Subject, FIRST_TEXT])],
        receives: &[names(&["on", "once", "addListener", "prependListener", "prependOnceListener"])
            .registers(at(1), &[Subject, FIRST_TEXT])],
        ..Bus::EMPTY
    }],
    ..Framework::EMPTY
};
