//! MediatR's requests and notifications, and those of the source-generated Mediator, which has the same names.

use crate::Framework;
use crate::events::Part::{Fixed, ParameterType, Type};
use crate::events::{Bus, Part, Receive, Registration, at, names};

const MEDIATORS: &[&str] = &["IMediator", "ISender", "IPublisher", "Mediator"];
const REQUEST: Part = Fixed(&["request"]);
const NOTIFICATION: Part = Fixed(&["notification"]);
const HANDLERS: &[&str] = &["IRequestHandler", "IStreamRequestHandler", "ICommandHandler", "IQueryHandler"];

pub(crate) const FRAMEWORK: Framework = Framework {
    buses: &[Bus {
        name: "mediatr",
        languages: &["c#", "razor"],
        markers: &["MediatR", "Mediator"],
        libraries: &["MediatR", "Mediator"],
        sends: &[
            names(&["Send", "CreateStream"]).on(MEDIATORS).sends(&[REQUEST, Type(at(0).or(&["request"]))]),
            names(&["Publish"]).on(MEDIATORS).sends(&[NOTIFICATION, Type(at(0).or(&["notification"]))]),
        ],
        receives: &[
            Receive { by: Registration::Base(HANDLERS, &["Handle"]), key: &[REQUEST, ParameterType] },
            Receive {
                by: Registration::Base(&["INotificationHandler", "NotificationHandler"], &["Handle"]),
                key: &[NOTIFICATION, ParameterType],
            },
        ],
        ..Bus::EMPTY
    }],
    ..Framework::EMPTY
};
