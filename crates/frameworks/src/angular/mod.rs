//! Angular and RxJS: signals, injection, outputs and observables. Templates are read with TypeScript.

mod conventions;

use crate::clients::Client;
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["typescript"],
    stubs: &[
        Stub { path: "typescript/libraries/@angular/common/http.d.ts", text: include_str!("http.d.ts") },
        Stub { path: "typescript/libraries/@angular/common/pipes.d.ts", text: include_str!("pipes.d.ts") },
        Stub { path: "typescript/libraries/@angular/core.d.ts", text: include_str!("core.d.ts") },
        Stub {
            path: "typescript/libraries/@angular/core/rxjs-interop.d.ts",
            text: include_str!("interop.d.ts"),
        },
        Stub { path: "typescript/libraries/@angular/core/testing.d.ts", text: include_str!("testing.d.ts") },
        Stub { path: "typescript/libraries/rxjs.d.ts", text: include_str!("rxjs.d.ts") },
        Stub { path: "typescript/libraries/rxjs/operators.d.ts", text: "export * from \"rxjs\";" },
    ],
    conventions: conventions::CONVENTIONS,
    clients: &[Client {
        libraries: &["@angular/common/http"],
        owners: &["", "HttpClient"],
        calls: &["request", "httpResource"],
        ..Client::WITH_VERBS
    }],
    ..Framework::EMPTY
};
