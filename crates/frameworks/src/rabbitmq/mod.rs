//! RabbitMQ's clients: Spring AMQP, amqplib and pika.
//!
//! A key is an exchange and a routing key. A queue listens under its own name on the exchange without one, and
//! bindings and dead-letter settings pass messages on to that.

use crate::events::Part::{Any, Bean, First, Of, Setting, Text};
use crate::events::{Argument, Bus, Cargo, EMPTY_TEXT, FIRST_TEXT, Part, Relay, SCRIPTS, at, named, names};
use crate::{Framework, JVM};

const RABBIT: Bus = Bus { name: "rabbitmq", cargo: Cargo::Jobs, has_wildcards: true, ..Bus::EMPTY };

const TEMPLATES: &[&str] =
    &["RabbitTemplate", "AmqpTemplate", "RabbitOperations", "RabbitMessagingTemplate", "AsyncRabbitTemplate"];
const SENDS: &[&str] =
    &["convertAndSend", "convertSendAndReceive", "convertSendAndReceiveAsType", "send", "sendAndReceive"];
const QUEUES: &[&str] = &["Queue", "durable", "nonDurable"];
const EXCHANGES: &[&str] = &[
    "DirectExchange",
    "TopicExchange",
    "FanoutExchange",
    "CustomExchange",
    "directExchange",
    "topicExchange",
    "fanoutExchange",
];
const NAME: Part = Text(at(0).or(&["value", "name"]));
const LISTENED: &[Part] = &[EMPTY_TEXT, First(&[Text(named(&["queues"])), Of(&["Queue"], &NAME)])];
const BOUND: &[Part] =
    &[Of(&["Exchange"], &NAME), Of(&["QueueBinding"], &First(&[Text(named(&["key"])), Any]))];
const DEAD_LETTERS: &[Part] = &[
    First(&[Setting("x-dead-letter-exchange"), Of(&["deadLetterExchange"], &FIRST_TEXT)]),
    First(&[Setting("x-dead-letter-routing-key"), Of(&["deadLetterRoutingKey"], &FIRST_TEXT), Part::Unknown]),
];

const SPRING: Bus = Bus {
    languages: JVM,
    markers: &["amqp"],
    libraries: &["org.springframework.amqp"],
    sends: &[
        names(SENDS).on(TEMPLATES).taking(2, 2).sends(&[EMPTY_TEXT, FIRST_TEXT]),
        names(SENDS).on(TEMPLATES).taking(3, 6).sends(&[FIRST_TEXT, Text(at(1))]),
    ],
    receives: &[
        names(&["RabbitListener"]).decorates(LISTENED),
        names(&["RabbitListener"]).decorates(BOUND),
        names(&["RabbitListener"]).decorates_class(&["RabbitHandler"], LISTENED),
        names(&["RabbitListener"]).decorates_class(&["RabbitHandler"], BOUND),
    ],
    relays: &[
        Relay {
            call: names(&["to"]),
            from: &[Bean(at(0), EXCHANGES), First(&[Of(&["with"], &FIRST_TEXT), Any])],
            to: &[EMPTY_TEXT, Of(&["bind"], &Bean(at(0), QUEUES))],
        },
        Relay {
            call: names(&["Binding"]).taking(5, 5),
            from: &[Text(at(2)), Text(at(3))],
            to: &[EMPTY_TEXT, FIRST_TEXT],
        },
        Relay { call: names(QUEUES), from: &[EMPTY_TEXT, FIRST_TEXT], to: DEAD_LETTERS },
    ],
    ..RABBIT
};

const AMQPLIB: Bus = Bus {
    languages: SCRIPTS,
    markers: &["amqplib", "amqp"],
    libraries: &["amqplib", "amqp-connection-manager"],
    sends: &[
        names(&["sendToQueue"]).sends(&[EMPTY_TEXT, FIRST_TEXT]),
        names(&["publish"]).taking(3, 5).sends(&[FIRST_TEXT, Text(at(1))]),
    ],
    receives: &[names(&["consume"]).registers(at(1), &[EMPTY_TEXT, FIRST_TEXT])],
    relays: &[Relay {
        call: names(&["bindQueue"]),
        from: &[Text(at(1)), Text(at(2))],
        to: &[EMPTY_TEXT, FIRST_TEXT],
    }],
    ..RABBIT
};

const QUEUE: Part = Text(at(0).or(&["queue"]));
const CALLBACK: Argument = at(1).or(&["on_message_callback"]);

const PIKA: Bus = Bus {
    languages: &["python"],
    markers: &["pika"],
    libraries: &["pika"],
    sends: &[
        names(&["basic_publish"]).sends(&[Text(at(0).or(&["exchange"])), Text(at(1).or(&["routing_key"]))])
    ],
    receives: &[names(&["basic_consume"]).registers(CALLBACK, &[EMPTY_TEXT, QUEUE])],
    relays: &[Relay {
        call: names(&["queue_bind"]),
        from: &[Text(at(1).or(&["exchange"])), First(&[Text(at(2).or(&["routing_key"])), Any])],
        to: &[EMPTY_TEXT, QUEUE],
    }],
    ..RABBIT
};

pub(crate) const FRAMEWORK: Framework = Framework { buses: &[SPRING, AMQPLIB, PIKA], ..Framework::EMPTY };
