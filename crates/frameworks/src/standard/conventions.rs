//! What each language's own runtime and tools reach by convention.

use crate::conventions::Convention;

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::exports(
        &[],
        "{*.config.*,*.conf.*,.*rc.*,gulpfile.*,Gruntfile.*,*.d.ts,*.d.mts,*.d.cts,*.pyi}",
        "*",
    ),
    Convention::exports(&[], "{conf,setup,noxfile,fabfile,gunicorn*,celeryconfig}.py", "*"),
    Convention::exports(&[], "*.py", "lambda_handler"),
    // A test puts a mock in the place of something else, whose members are the ones that are named.
    Convention::exports(&[], "{mocks/**,*.mock.*}", "*"),
    Convention::members(&[], "{mocks/**,*.mock.*}", "*"),
    Convention::members(
        &[],
        "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}",
        "{toJSON,toString,valueOf,then,connectedCallback,disconnectedCallback,adoptedCallback,\
         attributeChangedCallback,observedAttributes,handleEvent}",
    ),
    Convention::members(
        &[],
        "*.{java,kt}",
        "{serialVersionUID,serialPersistentFields,readObject,readObjectNoData,writeObject,readResolve,\
         writeReplace}",
    ),
    Convention::members(&[], "*.cs", "{ShouldSerialize*,Deconstruct,GetEnumerator,GetAwaiter}"),
    Convention::members(&[], "*.py", "{_missing_,_generate_next_value_,_ignore_,_order_,_repr_*_}"),
    Convention::members(
        &[],
        "*.go",
        "{String,GoString,Format,Error,Unwrap,Is,As,Timeout,Temporary,Marshal*,Unmarshal*,Gob*,IsZero,\
         Scan,Value,LogValue,ServeHTTP,RoundTrip,Len,Less,Swap,Push,Pop,Read,ReadAt,ReadFrom,\
         Write,WriteTo,WriteHeader,Close,Seek,Flush,Hijack,XMLName}",
    ),
    Convention::passive(
        &["dataclasses", "functools", "typing", "enum"],
        "{dataclass,total_ordering,final,runtime_checkable,unique}",
    ),
    Convention::passive(
        &[],
        "{Deprecated,SuppressWarnings,FunctionalInterface,Obsolete,Serializable,Flags,\
         ExcludeFromCodeCoverage,SuppressMessage,MethodImpl,Debugger*,Pure}",
    ),
    Convention::passive(
        &[],
        "{Suppress,OptIn,RequiresOptIn,Experimental*Api,Jvm*,Volatile,Synchronized,Throws,PublishedApi,DslMarker}",
    ),
];
