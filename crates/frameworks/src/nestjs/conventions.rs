//! What NestJS reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["@nestjs/common", "@nestjs/core"];

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::passive(LIBRARIES, "Injectable"),
    Convention::members(
        LIBRARIES,
        "*.{ts,js}",
        "{onModuleInit,onModuleDestroy,onApplicationBootstrap,onApplicationShutdown,\
         beforeApplicationShutdown,configure,use,canActivate,intercept,transform,catch,\
         afterInit,handleConnection,handleDisconnect}",
    ),
];
