//! Spring's application events, which go by their type.

use crate::events::Part::{First, ParameterType, Type};
use crate::events::{Bus, Receive, Registration, at, names};

const LISTENERS: &[&str] = &["EventListener", "TransactionalEventListener", "ApplicationModuleListener"];

pub(super) const BUSES: &[Bus] = &[Bus {
    name: "spring",
    languages: &["java"],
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
}];
