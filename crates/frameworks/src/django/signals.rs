//! Django's signals. A key is the signal and its sender.

use crate::events::Part::{Any, First, Fixed, Object, Subject, SubjectModel, Type};
use crate::events::{Bus, Part, at, named, names};

const SENDER: Part = First(&[Type(at(1).or(&["sender"])), Any]);

pub(super) const BUSES: &[Bus] = &[Bus {
    name: "django",
    languages: &["python"],
    markers: &["django"],
    libraries: &[
        "django.dispatch",
        "django.contrib.auth.signals",
        "django.contrib.auth.user_logged_in",
        "django.contrib.auth.user_logged_out",
        "django.contrib.auth.user_login_failed",
        "django.core.signals",
        "django.db.backends.signals",
        "django.db.models.signals",
        "django.test.signals",
    ],
    sends: &[
        names(&["send", "send_robust", "asend", "asend_robust"])
            .sends(&[Subject, Type(at(0).or(&["sender"]))]),
        names(&[
            "save",
            "asave",
            "create",
            "acreate",
            "create_user",
            "create_superuser",
            "get_or_create",
            "aget_or_create",
            "update_or_create",
            "aupdate_or_create",
        ])
        .may_send(&[Fixed(&["pre_save", "post_save"]), SubjectModel]),
        names(&["delete", "adelete"]).may_send(&[Fixed(&["pre_delete", "post_delete"]), SubjectModel]),
    ],
    receives: &[
        names(&["receiver"])
            .decorates(&[Object(at(0).or(&["signal"])), First(&[Type(named(&["sender"])), Any])]),
        names(&["connect"]).registers(at(0).or(&["receiver"]), &[Subject, SENDER]),
    ],
    ..Bus::EMPTY
}];
