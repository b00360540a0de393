// tRPC's clients for React and Next.js: the hooks, and the options that are passed to TanStack Query's own.

import type { InfiniteData, InfiniteSettings, MutationSettings, QuerySettings, TaggedOptions, Updater } from "@tanstack/react-query";
import type { DataTag, UseInfiniteQueryOptions, UseMutationOptions, UseMutationResult, UseQueryResult } from "@tanstack/react-query";
import type { TRPCClient } from "@trpc/client";
import type { Procedure } from "@trpc/server";
export * from "@trpc/client";

type __PreferredToInstalled = true;

interface Hooks<I, O> {
  useQuery<Selected = O>(input?: I, options?: QuerySettings<O, Selected>): UseQueryResult<Selected>;
  useSuspenseQuery<Selected = O>(input?: I, options?: QuerySettings<O, Selected>): [Selected, UseQueryResult<Selected>];
  useInfiniteQuery<Selected = InfiniteData<O>>(input: I, options?: InfiniteSettings<O, Selected>): UseQueryResult<Selected>;
  useSuspenseInfiniteQuery(input: I, options?: InfiniteSettings<O>): [InfiniteData<O>, UseQueryResult<InfiniteData<O>>];
  usePrefetchQuery(input?: I, options?: any): void;
  useMutation<Context>(options?: MutationSettings<O, I, Context>): UseMutationResult<O, Error, I, Context>;
  useSubscription(input: I, options?: { onData?(data: O): any }): { data: O };
}
type Hooked<R> = { [K in keyof R]: R[K] extends Procedure<infer I, infer O> ? Hooks<I, O> : Hooked<R[K]> };

interface Cache<I, O> {
  (input?: I): Promise<O>;
  fetch(input?: I, options?: any): Promise<O>;
  ensureData(input?: I, options?: any): Promise<O>;
  fetchInfinite(input?: I, options?: any): Promise<InfiniteData<O>>;
  prefetch(input?: I, options?: any): Promise<void>;
  prefetchInfinite(input?: I, options?: any): Promise<void>;
  invalidate(input?: I, ...options: any[]): Promise<void>;
  refetch(input?: I, ...options: any[]): Promise<void>;
  reset(input?: I, options?: any): Promise<void>;
  cancel(input?: I, options?: any): Promise<void>;
  getData(input?: I): O;
  setData(input: I, update: Updater<O>, options?: any): void;
  getInfiniteData(input?: I): InfiniteData<O>;
  setInfiniteData(input: I, update: Updater<InfiniteData<O>>, options?: any): void;
}
type Cached<R> = { [K in keyof R]: R[K] extends Procedure<infer I, infer O> ? Cache<I, O> : Cached<R[K]> } & { invalidate(): Promise<void> };

interface Helpers<R> {
  useUtils(): Cached<R> & { client: TRPCClient<R> };
  useContext(): Cached<R> & { client: TRPCClient<R> };
  createClient(options: any): TRPCClient<R>;
  Provider: any;
  withTRPC<C>(component: C): C;
}
export type CreateTRPCReact<R> = Hooked<R> & Helpers<R>;
export function createTRPCReact<R>(options?: any): CreateTRPCReact<R>;
export { createTRPCReact as createTRPCNext };
export function createTRPCQueryUtils<R>(options: any): Cached<R>;
export function createServerSideHelpers<R>(options: { router?: R }): Cached<R>;
export function createHydrationHelpers<R>(caller: any, client: any): { trpc: Cached<R>; HydrateClient: any };

interface Options<I, O> {
  queryOptions<Selected = O>(input?: I, options?: QuerySettings<O, Selected>): TaggedOptions<O, Selected>;
  infiniteQueryOptions<Selected = InfiniteData<O>>(input: I, options?: InfiniteSettings<O, Selected>): UseInfiniteQueryOptions<O, Error, Selected>;
  mutationOptions<Context>(options?: MutationSettings<O, I, Context>): UseMutationOptions<O, Error, I, Context>;
  subscriptionOptions(input: I, options?: { onData?(data: O): any }): { __data: O };
  queryKey(input?: I): DataTag<any[], O>;
  infiniteQueryKey(input?: I): DataTag<any[], InfiniteData<O>>;
  queryFilter(input?: I, filters?: any): any;
  infiniteQueryFilter(input?: I, filters?: any): any;
}
export type TRPCOptionsProxy<R> = { [K in keyof R]: R[K] extends Procedure<infer I, infer O> ? Options<I, O> : TRPCOptionsProxy<R[K]> } & {
  pathKey(): any[];
  pathFilter(filters?: any): any;
};
export function createTRPCContext<R>(): { TRPCProvider: any; useTRPC(): TRPCOptionsProxy<R>; useTRPCClient(): TRPCClient<R> };
export function createTRPCOptionsProxy<R>(options: { router?: R }): TRPCOptionsProxy<R>;
export function useSubscription<O>(options: { __data: O }): { data: O };
