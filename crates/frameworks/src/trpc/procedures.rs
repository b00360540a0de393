//! The names by which tRPC's procedures are declared and called.

/// A word that each project with a tRPC server has.
pub const MARKER: &str = "initTRPC";

/// The methods that end a procedure's declaration, and take its resolver.
pub const DECLARATIONS: &[&str] = &["query", "mutation", "subscription"];

/// The methods of a client's procedure that lead to a request. Those that only touch the cache do not.
pub const CALLS: &[&str] = &[
    "query",
    "mutate",
    "subscribe",
    "useQuery",
    "useSuspenseQuery",
    "useInfiniteQuery",
    "useSuspenseInfiniteQuery",
    "usePrefetchQuery",
    "useMutation",
    "useSubscription",
    "fetch",
    "fetchInfinite",
    "prefetch",
    "prefetchInfinite",
    "ensureData",
    "queryOptions",
    "infiniteQueryOptions",
    "mutationOptions",
    "subscriptionOptions",
];
