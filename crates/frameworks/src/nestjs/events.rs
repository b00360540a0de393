//! NestJS's events, its microservices' patterns, and the buses of its CQRS module.

use crate::events::Part::{Fixed, Type};
use crate::events::{Argument, Bus, Cargo, FIRST_TEXT, Part, SCRIPTS, at, names};

const CLIENTS: &[&str] = &[
    "ClientProxy",
    "ClientKafka",
    "ClientKafkaProxy",
    "ClientMqtt",
    "ClientNats",
    "ClientRedis",
    "ClientRMQ",
    "ClientTCP",
    "create",
];
const COMMAND: Part = Fixed(&["command"]);
const QUERY: Part = Fixed(&["query"]);
const EVENT: Part = Fixed(&["event"]);

pub(super) const BUSES: &[Bus] = &[
    Bus {
        name: "nest events",
        languages: SCRIPTS,
        markers: &["OnEvent"],
        libraries: &["@nestjs/event-emitter", "eventemitter2"],
        sends: &[names(&["emit", "emitAsync"]).on(&["EventEmitter2"]).sends(&[FIRST_TEXT])],
        receives: &[names(&["OnEvent"]).decorates(&[FIRST_TEXT])],
        ..Bus::EMPTY
    },
    Bus {
        name: "nest patterns",
        cargo: Cargo::Jobs,
        languages: SCRIPTS,
        markers: &["microservices"],
        libraries: &["@nestjs/microservices"],
        sends: &[names(&["send", "emit"]).on(CLIENTS).sends(&[FIRST_TEXT])],
        receives: &[names(&["MessagePattern", "EventPattern"]).decorates(&[FIRST_TEXT])],
        ..Bus::EMPTY
    },
    Bus {
        name: "nest cqrs",
        languages: SCRIPTS,
        markers: &["cqrs"],
        libraries: &["@nestjs/cqrs"],
        sends: &[
            names(&["execute"]).on(&["CommandBus"]).sends(&[COMMAND, Type(at(0))]),
            names(&["execute"]).on(&["QueryBus"]).sends(&[QUERY, Type(at(0))]),
            names(&["publish", "publishAll", "apply"])
                .on(&["EventBus", "AggregateRoot"])
                .sends(&[EVENT, Type(at(0))]),
        ],
        receives: &[
            names(&["CommandHandler"]).decorates_class(&["execute"], &[COMMAND, Type(at(0))]),
            names(&["QueryHandler"]).decorates_class(&["execute"], &[QUERY, Type(at(0))]),
            names(&["EventsHandler"]).decorates_class(&["handle"], &[EVENT, Type(Argument::ALL)]),
        ],
        ..Bus::EMPTY
    },
];
