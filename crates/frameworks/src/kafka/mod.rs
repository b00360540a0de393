//! Kafka's clients: Spring's and KafkaJS. A key is a topic.

use crate::events::Part::{First, Of, Text, Unknown};
use crate::events::{Bus, Cargo, FIRST_TEXT, Part, SCRIPTS, at, named, names};
use crate::{Framework, JVM};

const KAFKA: Bus = Bus { name: "kafka", cargo: Cargo::Jobs, ..Bus::EMPTY };
const TEMPLATES: &[&str] = &["KafkaTemplate", "KafkaOperations", "ReplyingKafkaTemplate"];
const LISTENED: &[Part] = &[First(&[Text(named(&["topics"])), Unknown])];
const TOPIC: Part = Text(at(0).or(&["topic", "topics"]));

pub(crate) const FRAMEWORK: Framework = Framework {
    buses: &[
        Bus {
            languages: JVM,
            markers: &["kafka"],
            libraries: &["org.springframework.kafka"],
            sends: &[
                names(&["send"]).on(TEMPLATES).taking(2, 5).sends(&[FIRST_TEXT]),
                names(&["send"])
                    .on(TEMPLATES)
                    .taking(1, 1)
                    .sends(&[First(&[Of(&["ProducerRecord"], &FIRST_TEXT), Unknown])]),
            ],
            receives: &[
                names(&["KafkaListener"]).decorates(LISTENED),
                names(&["KafkaListener"]).decorates_class(&["KafkaHandler"], LISTENED),
            ],
            ..KAFKA
        },
        Bus {
            languages: SCRIPTS,
            markers: &["kafkajs"],
            libraries: &["kafkajs"],
            sends: &[names(&["send"]).on(&["producer", "Producer", "transaction"]).sends(&[TOPIC])],
            receives: &[names(&["run"]).on(&["consumer", "Consumer"]).registers(
                at(0).or(&["eachMessage", "eachBatch"]),
                &[First(&[Of(&["subscribe"], &TOPIC), Unknown])],
            )],
            ..KAFKA
        },
    ],
    ..Framework::EMPTY
};
