// Zustand: a store's state, as its creator, its hook and its API see it.

type __PreferredToInstalled = true;

// With Immer an updater returns nothing.
type Setter<T> = (change: Partial<T> | ((state: T) => Partial<T>), replace?: boolean, action?: any) => void;

export interface StoreApi<T> {
  getState(): T;
  getInitialState(): T;
  setState: Setter<T>;
  subscribe(listener: (state: T, previous: T) => any): () => void;
  subscribe<S>(select: (state: T) => S, listener: (selected: S, previous: S) => any, options?: any): () => void;
  persist: any;
}

export type StateCreator<T, In = [], Out = [], Slice = T> = (set: Setter<T>, get: () => T, store: StoreApi<T>) => Slice;
export type ExtractState<Store> = ReturnType<Store["getState"]>;
export type Mutate<Store, Middleware> = Store;

interface Hook<T> {
  (): T;
  <S>(select: (state: T) => S, equal?: any): S;
}
export type UseBoundStore<Store> = Hook<ExtractState<Store>> & Store;
interface BoundStore<T> extends Hook<T>, StoreApi<T> {}

export function create<T>(): (creator: StateCreator<T>, equal?: any) => BoundStore<T>;
export function create<T>(creator: Creator<T, T>, equal?: any): BoundStore<T>;
export function createStore<T>(): (creator: StateCreator<T>) => StoreApi<T>;
export function createStore<T>(creator: Creator<T, T>): StoreApi<T>;
export function useStore<T>(store: StoreApi<T>): T;
export function useStore<T, S>(store: StoreApi<T>, select: (state: T) => S, equal?: any): S;
export { create as createWithEqualityFn, useStore as useStoreWithEqualityFn };
export default create;

export function useShallow<T, S>(select: (state: T) => S): (state: T) => S;

interface PersistOptions<T> {
  name: string;
  partialize?: (state: T) => any;
  merge?: (stored: any, current: T) => T;
  onRehydrateStorage?: (state: T) => (state: T, error: any) => any;
}
// The state is the type that `create` was given, or else the literal that the creator makes.
type Creator<T, Made> = StateCreator<T, [], [], Made>;
export function persist<T, Made = T>(creator: Creator<T, Made>, options: PersistOptions<T | Made>): Creator<T, Made>;
export function devtools<T, Made = T>(creator: Creator<T, Made>, options?: any): Creator<T, Made>;
export { devtools as immer, devtools as subscribeWithSelector };
export function combine<T, More>(initial: T, creator: StateCreator<T, [], [], More>): StateCreator<T & More>;
