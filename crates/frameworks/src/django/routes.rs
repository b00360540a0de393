//! `urlpatterns`, class-based views, and the routers of REST framework.

use crate::routes::Action::{Decorate, Register, Route};
use crate::routes::{
    Actions, Declaration, Joint, Lists, Precedence, RouteStyle, Routers, Slot, Syntax, Verb, Views,
};

const PATH: Verb = Verb::new(Route, &["path"])
    .path(Slot::at(0).or(&["route", "regex"]))
    .target(Slot::at(1).or(&["view"]))
    .named(Slot::at(3).or(&["name"]));

pub(super) const PATTERNS: RouteStyle = RouteStyle {
    libraries: &["django"],
    markers: &["urlpatterns", "get_urls"],
    declaration: Declaration::Lists(Lists {
        verbs: &[
            PATH,
            Verb { names: Verb::new(Route, &["re_path", "url"]).names, syntax: Some(Syntax::Regex), ..PATH },
        ],
        variable: "urlpatterns",
        providers: &["get_urls"],
        include: "include",
        namespace: Slot::at(1).or(&["namespace"]),
        namespace_variable: "app_name",
        attribute: "urls",
        localiser: ("i18n_patterns", "(?P<language>[a-z]{2,3}(?:-[a-z]+)?)/"),
        root_setting: "ROOT_URLCONF",
    }),
    syntax: Syntax::Angles,
    joint: Joint::Bare,
    precedence: Precedence::FirstPath,
    views: Some(&VIEWS),
    name_separator: ":",
    ..RouteStyle::PLAIN
};

pub(super) const REST_ROUTERS: RouteStyle = RouteStyle {
    libraries: &["rest_framework"],
    signs: &["rest_framework"],
    markers: &["register"],
    declaration: Declaration::Routers(Routers {
        verbs: &[Verb::new(Register, &["register"])
            .path(Slot::at(0).or(&["prefix"]))
            .target(Slot::at(1).or(&["viewset"]))
            .named(Slot::at(2).or(&["basename", "base_name"]))],
        parts: &["DefaultRouter", "SimpleRouter"],
        ..Routers::NONE
    }),
    syntax: Syntax::Regex,
    ..PATTERNS
};

const VIEWS: Views = Views {
    adapter: "as_view",
    bases: &[
        (&["View", "APIView", "GenericAPIView", "ViewSet", "GenericViewSet"], &[]),
        (&["TemplateView", "ListView", "DetailView", "ListAPIView", "RetrieveAPIView"], &["get"]),
        (
            &["FormView", "CreateView", "UpdateView", "LoginView", "PasswordChangeView"],
            &["get", "post", "put"],
        ),
        (&["DeleteView"], &["get", "post", "delete"]),
        (&["CreateAPIView", "ObtainAuthToken"], &["post"]),
        (&["UpdateAPIView"], &["put", "patch"]),
        (&["DestroyAPIView"], &["delete"]),
        (&["ListCreateAPIView"], &["get", "post"]),
        (&["RetrieveUpdateAPIView"], &["get", "put", "patch"]),
        (&["RetrieveDestroyAPIView"], &["get", "delete"]),
        (&["RetrieveUpdateDestroyAPIView"], &["get", "put", "patch", "delete"]),
        (&["ListModelMixin"], &["list"]),
        (&["CreateModelMixin"], &["create"]),
        (&["RetrieveModelMixin"], &["retrieve"]),
        (&["UpdateModelMixin"], &["update", "partial_update"]),
        (&["DestroyModelMixin"], &["destroy"]),
        (&["ReadOnlyModelViewSet"], &["list", "retrieve"]),
        (&["ModelViewSet"], &["list", "create", "retrieve", "update", "partial_update", "destroy"]),
    ],
    hooks: &[
        "get_",
        "perform_",
        "form_",
        "filter_queryset",
        "paginate_queryset",
        "check_",
        "dispatch",
        "setup",
        "initial",
        "test_func",
        "has_permission",
        "handle_",
        "render_to_response",
        "finalize_response",
    ],
    actions: Some(Actions {
        collection: (&[("GET", "list"), ("POST", "create")], "list"),
        item: (
            &[("GET", "retrieve"), ("PUT", "update"), ("PATCH", "partial_update"), ("DELETE", "destroy")],
            "detail",
        ),
        extra: Verb::new(Decorate, &["action"])
            .methods(Slot::at(0).or(&["methods"]), &["GET"])
            .target(Slot::at(1).or(&["detail"]))
            .path(Slot::at(2).or(&["url_path"]))
            .named(Slot::at(3).or(&["url_name"])),
        parameter: (&["lookup_url_kwarg", "lookup_field"], "pk"),
        expression: ("lookup_value_regex", "[^/.]+"),
        rows: "queryset",
        trailing_slash: Slot::at(0).or(&["trailing_slash"]),
    }),
};
