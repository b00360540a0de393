//! Dramatiq's actors.

use crate::Framework;
use crate::events::Part::{Function, SubjectFunction};
use crate::events::{Bus, Cargo, names};

pub(crate) const FRAMEWORK: Framework = Framework {
    buses: &[Bus {
        name: "dramatiq",
        cargo: Cargo::Jobs,
        languages: &["python"],
        markers: &["dramatiq"],
        libraries: &["dramatiq"],
        sends: &[names(&["send", "send_with_options", "message"]).may_send(&[SubjectFunction])],
        receives: &[names(&["actor"]).decorates(&[Function])],
        ..Bus::EMPTY
    }],
    ..Framework::EMPTY
};
