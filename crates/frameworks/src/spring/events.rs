//! Spring's application events, which go by their type, and its JMS destinations.

use crate::JVM;
use crate::events::Part::{First, ParameterType, Text, Type};
use crate::events::{Bus, Cargo, FIRST_TEXT, Receive, Registration, at, named, names};

const LISTENERS: &[&str] = &["EventListener", "TransactionalEventListener", "ApplicationModuleListener"];

pub(super) const BUSES: &[Bus] = &[
    Bus {
        name: "spring",
        languages: JVM,
        markers: &["springframework"],
        libraries: &["org.springframework"],
        sends: &[names(&["publishEvent", "multicastEvent", "registerEvent", "andEvent"])
            .taking(1, 1)
            .sends(&[Type(at(0))])],
        receives: &[
            names(LISTENERS).decorates(&[First(&[Type(at(0).or(&["value", "classes"])), ParameterType])]),
            Receive {
                by: Registration::Base(&["ApplicationListener"], &["onApplicationEvent"]),
                key: &[ParameterType],
            },
        ],
        delivers_subtypes: true,
        ..Bus::EMPTY
    },
    Bus {
        name: "jms",
        cargo: Cargo::Jobs,
        languages: JVM,
        markers: &["jms"],
        libraries: &["org.springframework.jms"],
        sends: &[names(&["send", "convertAndSend", "sendAndReceive"])
            .on(&["JmsTemplate", "JmsOperations", "JmsMessagingTemplate"])
            .taking(2, 4)
            .sends(&[FIRST_TEXT])],
        receives: &[names(&["JmsListener"]).decorates(&[Text(named(&["destination"]))])],
        ..Bus::EMPTY
    },
];
