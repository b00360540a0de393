// TanStack Query: the data of queries, and the variables and results of mutations.

type Fresh = Record<never, any>;

interface QueryContext<Page = any> {
  queryKey: any;
  pageParam: Page;
  signal: AbortSignal;
  meta: any;
}

export interface InfiniteData<T, Page = any> {
  pages: T[];
  pageParams: Page[];
}

// A key that `queryOptions` made knows the type of its data.
export type DataTag<Key, T> = Key & { __data?: T };
export type QueryKey = any[];

interface Settings<T, Selected, Whole> {
  select?: (data: Whole) => Selected;
  initialData?: Whole | (() => Whole);
  placeholderData?: Whole | ((previous: Whole) => Whole);
  enabled?: any;
  refetchInterval?: number | ((query: { state: { data: Whole } }) => any);
  getNextPageParam?: (last: T, all: T[]) => any;
  getPreviousPageParam?: (first: T, all: T[]) => any;
  onSuccess?: (data: Selected) => any;
  meta?: any;
}
export type QuerySettings<T, Selected = T> = Settings<T, Selected, T>;
export type InfiniteSettings<T, Selected = InfiniteData<T>> = Settings<T, Selected, InfiniteData<T>>;

export interface UseQueryOptions<T = any, E = any, Selected = T, Key = any> extends Settings<T, Selected, T> {
  queryKey?: any;
  queryFn?: (context: QueryContext) => T | Promise<T>;
}
export interface UseInfiniteQueryOptions<T = any, E = any, Selected = InfiniteData<T>> extends Settings<T, Selected, InfiniteData<T>> {
  queryKey?: any;
  queryFn?: (context: QueryContext) => T | Promise<T>;
}
export { UseQueryOptions as UseSuspenseQueryOptions, UseQueryOptions as FetchQueryOptions, UseQueryOptions as QueryOptions };
export type TaggedOptions<T, Selected = T> = UseQueryOptions<T, any, Selected> & { queryKey: DataTag<any[], T> };

export interface UseQueryResult<T = any, E = Error> {
  data: T;
  error: E;
  status: string;
  isLoading: boolean;
  isPending: boolean;
  isFetching: boolean;
  isError: boolean;
  isSuccess: boolean;
  promise: Promise<T>;
  refetch(options?: any): Promise<UseQueryResult<T, E>>;
  fetchNextPage(options?: any): Promise<UseQueryResult<T, E>>;
  fetchPreviousPage(options?: any): Promise<UseQueryResult<T, E>>;
}
export { UseQueryResult as UseSuspenseQueryResult, UseQueryResult as UseInfiniteQueryResult, UseQueryResult as QueryObserverResult };

export function useQuery<T, E = Error, Selected = T>(options: UseQueryOptions<T, E, Selected>, client?: QueryClient): UseQueryResult<Selected, E>;
// Until version 4.
export function useQuery<T, E = Error, Selected = T>(key: any, load: (context: QueryContext) => T | Promise<T>, options?: QuerySettings<T, Selected>): UseQueryResult<Selected, E>;
export function useInfiniteQuery<T, E = Error, Selected = InfiniteData<T>>(options: UseInfiniteQueryOptions<T, E, Selected>, client?: QueryClient): UseQueryResult<Selected, E>;
export { useQuery as useSuspenseQuery, useInfiniteQuery as useSuspenseInfiniteQuery };
export function queryOptions<T, E = Error, Selected = T>(options: UseQueryOptions<T, E, Selected>): TaggedOptions<T, Selected>;
export function infiniteQueryOptions<T, E = Error, Selected = InfiniteData<T>>(options: UseInfiniteQueryOptions<T, E, Selected>): UseInfiniteQueryOptions<T, E, Selected>;

type DataOf<Options> = Options extends { select: (data: any) => infer Selected } ? Selected : Awaited<ReturnType<Options["queryFn"]>>;
type Results<All> = { [K in keyof All]: UseQueryResult<DataOf<All[K]>> };
export function useQueries<All, Combined = Results<All>>(options: { queries: All; combine?: (results: Results<All>) => Combined }): Combined;
export { useQueries as useSuspenseQueries };

export interface MutationSettings<T, Variables, Context = any, E = Error> {
  onMutate?: (variables: Variables) => Context | Promise<Context>;
  onSuccess?: (data: T, variables: Variables, context: Context) => any;
  onError?: (error: E, variables: Variables, context: Context) => any;
  onSettled?: (data: T, error: E, variables: Variables, context: Context) => any;
  meta?: any;
}
export interface UseMutationOptions<T = any, E = Error, Variables = any, Context = any> extends MutationSettings<T, Variables, Context, E> {
  mutationKey?: any;
  mutationFn?: (variables: Variables) => T | Promise<T>;
}
export interface UseMutationResult<T = any, E = Error, Variables = any, Context = any> {
  data: T;
  error: E;
  variables: Variables;
  context: Context;
  status: string;
  isPending: boolean;
  isError: boolean;
  isSuccess: boolean;
  mutate(variables: Variables, options?: MutationSettings<T, Variables, Context, E>): void;
  mutateAsync(variables: Variables, options?: MutationSettings<T, Variables, Context, E>): Promise<T>;
  reset(): void;
}
export function useMutation<T, E = Error, Variables = any, Context = any>(options: UseMutationOptions<T, E, Variables, Context>, client?: QueryClient): UseMutationResult<T, E, Variables, Context>;
// Until version 4.
export function useMutation<T, E = Error, Variables = any, Context = any>(run: (variables: Variables) => T | Promise<T>, options?: MutationSettings<T, Variables, Context, E>): UseMutationResult<T, E, Variables, Context>;
export function mutationOptions<T, E = Error, Variables = any, Context = any>(options: UseMutationOptions<T, E, Variables, Context>): UseMutationOptions<T, E, Variables, Context>;

export type Updater<T> = T | ((previous: T) => T);
export class QueryClient {
  constructor(options?: any);
  getQueryData<T>(key: { __data?: T }): T;
  getQueriesData<T>(filters: any): [QueryKey, T][];
  setQueryData<T>(key: { __data?: T }, update: Updater<NoInfer<T>>, options?: any): T;
  setQueriesData<T>(filters: any, update: Updater<T>, options?: any): void;
  fetchQuery<T>(options: UseQueryOptions<T, any, any>): Promise<T>;
  ensureQueryData<T>(options: UseQueryOptions<T, any, any>): Promise<T>;
  prefetchQuery<T>(options: UseQueryOptions<T, any, any>): Promise<void>;
  fetchInfiniteQuery<T>(options: UseInfiniteQueryOptions<T, any, any>): Promise<InfiniteData<T>>;
  invalidateQueries(filters?: Fresh, options?: any): Promise<void>;
}
export function useQueryClient(): QueryClient;
export function keepPreviousData<T>(previous: T): T;
