//! Bull and BullMQ, with NestJS's decorators for them. A key is the queue and the job's name.

use crate::Framework;
use crate::events::Part::{Any, First, Of, Text, Unknown};
use crate::events::{Argument, Bus, Cargo, EMPTY_TEXT, FIRST_TEXT, Part, SCRIPTS, at, names};

const NAME: Part = First(&[Text(at(0).or(&["name"])), EMPTY_TEXT]);
const QUEUE: Part = First(&[Of(&["InjectQueue", "Queue", "default"], &NAME), Unknown]);
const QUEUES: &[&str] = &["Queue", "default"];

pub(crate) const FRAMEWORK: Framework = Framework {
    buses: &[Bus {
        name: "bull",
        cargo: Cargo::Jobs,
        languages: SCRIPTS,
        markers: &["bull", "bullmq"],
        libraries: &["bull", "bullmq", "@nestjs/bull", "@nestjs/bullmq"],
        sends: &[
            names(&["add"]).on(QUEUES).taking(1, 1).sends(&[QUEUE, EMPTY_TEXT]),
            names(&["add"])
                .on(QUEUES)
                .taking(2, 3)
                .sends(&[QUEUE, First(&[Text(at(0).or(&[""])), EMPTY_TEXT])]),
            names(&["addBulk"]).on(QUEUES).sends(&[QUEUE, NAME]),
            names(&["upsertJobScheduler"])
                .on(QUEUES)
                .sends(&[QUEUE, First(&[Text(at(2).or(&["name"])), FIRST_TEXT])]),
        ],
        receives: &[
            names(&["Process"]).decorates(&[Of(&["Processor"], &NAME), NAME]),
            names(&["Processor"]).decorates_class(&["process"], &[NAME, Any]),
            names(&["Worker"]).registers(at(1), &[FIRST_TEXT, Any]),
            names(&["process"]).on(QUEUES).taking(1, 1).registers(Argument::LAST, &[QUEUE, EMPTY_TEXT]),
            names(&["process"]).on(QUEUES).taking(2, 3).registers(Argument::LAST, &[QUEUE, NAME]),
        ],
        has_wildcards: true,
        ..Bus::EMPTY
    }],
    ..Framework::EMPTY
};
