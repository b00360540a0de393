//! gRPC and Connect: what their generators call the code for a service or a field.
//!
//! In each pattern `{}` is the name in the `.proto` file.

use crate::Framework;
use crate::routes::{Declaration, RouteStyle};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["protobuf"],
    routes: &[RouteStyle { markers: &["rpc"], declaration: Declaration::Gateway, ..RouteStyle::PLAIN }],
    ..Framework::EMPTY
};

/// The types and constructors of clients.
pub const CLIENTS: &[&str] = &[
    "{}Client",
    "New{}Client",
    "{}ClientImpl",
    "{}ClientSync",
    "{}PromiseClient",
    "{}Stub",
    "{}AsyncStub",
    "{}BlockingStub",
    "{}BlockingV2Stub",
    "{}CoroutineStub",
    "{}FutureStub",
    "{}Grpc",
];

/// What a server extends, embeds or implements.
pub const SERVERS: &[&str] = &[
    "{}Server",
    "I{}Server",
    "{}Handler",
    "{}Handlers",
    "Unimplemented{}Server",
    "Unimplemented{}Handler",
    "Unsafe{}Server",
    "{}Servicer",
    "{}Base",
    "{}ImplBase",
    "{}CoroutineImplBase",
    "{}Controller",
    "{}Implementation",
    "{}Grpc",
];

/// The objects that describe a service, and Rust's trait for it.
pub const DESCRIPTORS: &[&str] = &["{}", "{}Service", "{}Definition"];

/// The generated functions that take a server among their arguments.
pub const REGISTRARS: &[&str] = &[
    "Register{}Server",
    "Register{}HandlerServer",
    "New{}Handler",
    "add_{}Servicer_to_server",
    "{}ASGIApplication",
    "{}WSGIApplication",
];

/// The libraries that work from a descriptor.
pub const LIBRARIES: &[&str] = &[
    "@connectrpc",
    "@bufbuild/connect",
    "@bufbuild/connect-web",
    "@grpc/grpc-js",
    "@nestjs/microservices",
    "grpc",
    "nice-grpc",
    "nice-grpc-web",
];

/// A word of each one's name.
pub const MARKERS: &[&str] = &["grpc", "connectrpc", "bufbuild", "microservices"];

/// Their functions that make a client from a descriptor or a service's name, which is the first argument.
pub const CLIENT_FACTORIES: &[&str] =
    &["createClient", "createPromiseClient", "createCallbackClient", "getService"];

/// Their types of clients and of servers, whose type argument is a descriptor.
pub const GENERIC_TYPES: &[&str] = &["Client", "PromiseClient", "CallbackClient", "ServiceImpl"];

/// What C++ nests in the class that is named after a service.
pub const NESTED_TYPES: &[&str] = &["Service", "CallbackService", "Stub", "StubInterface", "NewStub"];

/// Their methods that take a descriptor and then a server.
pub const SERVICE_ADDERS: &[&str] = &["addService", "service"];

/// Their function that turns a `.proto` file into constructors of clients at run time.
pub const LOADER: &str = "loadPackageDefinition";

/// NestJS's decorators, which take the names of the service and the `rpc`.
pub const METHOD_DECORATORS: &[&str] = &["GrpcMethod", "GrpcStreamMethod", "GrpcStreamCall"];

/// The other names of a message or an enum.
pub const TYPES: &[&str] = &["{}", "{}Schema", "{}OrBuilder", "{}Json"];

/// Generated types that only hold what belongs to the type around them.
pub const HOLDERS: &[&str] = &["Builder", "Types", "AsObject"];

/// The members for a field, with its name capitalised. The case of the first letter depends on the language.
pub const ACCESSORS: &[&str] = &[
    "{}",
    "{}_",
    "Get{}",
    "Set{}",
    "Has{}",
    "Clear{}",
    "Add{}",
    "AddAll{}",
    "Put{}",
    "PutAll{}",
    "Get{}List",
    "Set{}List",
    "Get{}Count",
    "Get{}Map",
    "Get{}Bytes",
    "Get{}Builder",
    "Get{}Value",
    "Get{}Case",
    "{}Case",
];

/// What stands for `{}` in a name that fits a pattern.
pub fn stem<'n>(pattern: &str, name: &'n str) -> Option<&'n str> {
    let (before, after) = pattern.split_once("{}")?;
    name.strip_prefix(before)?.strip_suffix(after).filter(|it| !it.is_empty())
}
