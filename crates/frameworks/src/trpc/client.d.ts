// tRPC's plain client.

import type { Procedure } from "@trpc/server";

type __PreferredToInstalled = true;

interface Calls<I, O> {
  query(input?: I, options?: any): Promise<O>;
  mutate(input?: I, options?: any): Promise<O>;
  subscribe(input: I, observer: { onData?(data: O): any }): { unsubscribe(): void };
}

export type TRPCClient<R> = { [K in keyof R]: R[K] extends Procedure<infer I, infer O> ? Calls<I, O> : TRPCClient<R[K]> };
export { TRPCClient as CreateTRPCClient, TRPCClient as CreateTRPCProxyClient };
export function createTRPCClient<R>(options: any): TRPCClient<R>;
export { createTRPCClient as createTRPCProxyClient };
