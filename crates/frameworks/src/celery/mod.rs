//! Celery's tasks, which are sent by their function or by their name.

use crate::Framework;
use crate::events::Part::{Each, First, Function, QualifiedName, SubjectFunction, Text};
use crate::events::{Bus, Cargo, at, named, names};

pub(crate) const FRAMEWORK: Framework = Framework {
    buses: &[Bus {
        name: "celery",
        cargo: Cargo::Jobs,
        languages: &["python"],
        markers: &["celery"],
        libraries: &["celery"],
        sends: &[
            names(&[
                "delay",
                "delay_on_commit",
                "apply",
                "apply_async",
                "apply_async_on_commit",
                "s",
                "si",
                "signature",
            ])
            .may_send(&[SubjectFunction]),
            names(&["send_task", "signature"]).taking(1, usize::MAX).sends(&[Text(at(0).or(&["name"]))]),
        ],
        receives: &[names(&["shared_task", "task", "periodic_task"])
            .decorates(&[Each(&[First(&[Text(named(&["name"])), QualifiedName]), Function])])],
        ..Bus::EMPTY
    }],
    ..Framework::EMPTY
};
