//! Django: its routes, models, queries and settings, with REST framework, django-filter and factory_boy.
//!
//! The stubs type rows and managers. This module adds what no stub can say: the members that a field
//! generates, and the strings and keywords that are [paths] of fields.

mod conventions;
mod declared;
mod helpers;
mod managers;
mod models;
pub(crate) mod options;
pub(crate) mod paths;
mod queries;
mod routes;
mod settings;
mod signals;

use crowfly_facts::FileFacts;

use crate::clients::Client;
use crate::stores::Store;
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["python"],
    stubs: &[
        Stub { path: "python/libraries/django.pyi", text: "" },
        Stub { path: "python/libraries/django/db.pyi", text: "" },
        Stub { path: "python/libraries/django/test.pyi", text: include_str!("test.pyi") },
        Stub { path: "python/preferred/django_stubs_ext.pyi", text: "type WithAnnotations[T, A] = T\n" },
        Stub { path: "python/preferred/django/conf.pyi", text: include_str!("conf.pyi") },
        Stub { path: "python/preferred/django/contrib/auth.pyi", text: include_str!("auth.pyi") },
        Stub { path: "python/preferred/django/contrib/auth/models.pyi", text: include_str!("users.pyi") },
        Stub { path: "python/preferred/django/db/models.pyi", text: include_str!("models.pyi") },
        Stub { path: "python/preferred/django/db/models/manager.pyi", text: FROM_MODELS },
        Stub { path: "python/preferred/django/db/models/query.pyi", text: FROM_MODELS },
        Stub { path: "python/preferred/django/shortcuts.pyi", text: include_str!("shortcuts.pyi") },
    ],
    routes: &[routes::PATTERNS, routes::REST_ROUTERS],
    extend,
    conventions: conventions::CONVENTIONS,
    clients: &[
        Client {
            libraries: &["django.test", "rest_framework.test"],
            owners: &["client", "async_client", "Client", "AsyncClient", "APIClient"],
            calls: &["generic"],
            follows_redirects: &["follow"],
            redirects: &["redirect", "HttpResponseRedirect", "HttpResponsePermanentRedirect"],
            reversers: &["reverse", "reverse_lazy"],
            ..Client::WITH_VERBS
        },
        Client {
            libraries: &["django.test", "rest_framework.test"],
            owners: &["SimpleTestCase", "TestCase", "TransactionTestCase", "APITestCase"],
            has_verbs: false,
            calls: &["assertRedirects"],
            ..Client::WITH_VERBS
        },
    ],
    store: Some(Store {
        libraries: &["django.db"],
        writes: "save asave create acreate delete adelete update aupdate bulk_* get_or_create update_or_create",
        reads: "get aget filter exclude all first last count exists aggregate raw refresh_from_db",
    }),
    buses: signals::BUSES,
    ..Framework::EMPTY
};

/// The packages whose classes name the fields of a model.
const PACKAGES: [&str; 4] = ["django", "rest_framework", "django_filters", "factory"];

const FROM_MODELS: &str = "from django.db.models import Manager, QuerySet\n";

fn extend(path: &str, facts: FileFacts) -> FileFacts {
    // A migration speaks of the models as they once were.
    if path.rsplit('/').nth(1) == Some("migrations") {
        return facts;
    }
    let mut found = queries::read(&facts);
    let offers = settings::read(path, &facts);
    if !PACKAGES.iter().any(|it| facts.has_name(it)) {
        // A query needs no import of Django's, and nor does a module of settings.
        if found.is_empty() && offers.is_empty() {
            return facts;
        }
        let mut out = facts.reopen();
        paths::write(&mut out, &found);
        offers.iter().for_each(|it| it.write(&mut out));
        return out.finish();
    }
    let (models, managers, shortcuts) =
        (models::read(path, &facts), managers::read(&facts), queries::shortcuts(&facts));
    let helpers = options::read(&facts, &mut found);
    models.iter().for_each(|model| options::read_model(&facts, model.id, &mut found));
    let mut out = facts.reopen();
    paths::write(&mut out, &found);
    shortcuts.iter().for_each(|&it| queries::pass_row(&mut out, it));
    helpers.iter().for_each(|it| it.write(&mut out));
    offers.iter().for_each(|it| it.write(&mut out));
    models.iter().for_each(|it| it.write(&mut out));
    managers.iter().for_each(|&it| managers::make_generic(&mut out, it));
    out.finish()
}
