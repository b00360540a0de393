//! What Angular reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["@angular/core"];

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::passive(LIBRARIES, "{Component,Directive,Pipe,Injectable,NgModule}"),
    Convention::exports(LIBRARIES, "{main.server,server}.ts", "{default,app,reqHandler}"),
    Convention::exports(LIBRARIES, "environments/*.ts", "*"),
    Convention::members(
        LIBRARIES,
        "*.ts",
        "{ngOn*,ngAfter*,ngDo*,ngAcceptInputType_*,ngTemplate*Guard*,canActivate*,canDeactivate,\
         canMatch,canLoad,resolve}",
    ),
];
