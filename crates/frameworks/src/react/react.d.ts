// The parts of React through which the project's own props, state and context pass.

import * as React from "react";
export default React;

export type FC<P = {}> = (props: P) => any;
export type FunctionComponent<P = {}> = FC<P>;
export type VFC<P = {}> = FC<P>;
export type ComponentType<P = {}> = FC<P>;
export type ForwardRefRenderFunction<T, P = {}> = (props: P, ref: RefObject<T>) => any;
export type PropsWithChildren<P = {}> = P & { children?: any };
export type ComponentProps<C> = C extends (props: infer P) => any ? P : any;
export type ComponentPropsWithoutRef<C> = ComponentProps<C>;
export type Dispatch<A> = (action: A) => void;
export type SetStateAction<S> = S | ((previous: S) => S);
export type Reducer<S, A> = (state: S, action: A) => S;
export type MutableRefObject<T> = RefObject<T>;
export type Ref<T> = RefObject<T>;
export type ForwardedRef<T> = RefObject<T>;

export interface ReactElement<P = any, T = any> {
  type: T;
  props: P;
  key: string;
}

export interface RefObject<T> {
  current: T;
}

export interface Context<T> {
  Provider: FC<{ value: T; children?: any }>;
  Consumer: FC<{ children: (value: T) => any }>;
  displayName?: string;
}

export class Component<P = any, S = any> {
  constructor(props: P, context?: any);
  props: P;
  state: S;
  context: any;
  setState(update: S | ((previous: S, props: P) => S), done?: () => any): void;
  forceUpdate(done?: () => any): void;
  render(): any;
  componentDidMount(): void;
  componentDidUpdate(props: P, state: S): void;
  componentDidCatch(error: Error, details: any): void;
  componentWillUnmount(): void;
  shouldComponentUpdate(props: P, state: S): boolean;
}
export class PureComponent<P = any, S = any> extends Component<P, S> {}

export function createContext<T>(initial?: T): Context<T>;
export function createRef<T>(): RefObject<T>;
export function createElement<P>(component: FC<P>, props?: P, ...children: any[]): any;
export function cloneElement<P>(element: ReactElement<P>, props?: P, ...children: any[]): ReactElement<P>;
export function isValidElement<P>(value: any): value is ReactElement<P>;
export function memo<P>(component: FC<P>, equal?: (previous: P, next: P) => boolean): FC<P>;
export function forwardRef<T, P>(render: (props: P, ref: RefObject<T>) => any): FC<P>;
export function lazy<C>(load: () => Promise<{ default: C }>): C;

export function useState<S>(initial?: S | (() => S)): [S, Dispatch<SetStateAction<S>>];
export function useReducer<S, A>(reducer: Reducer<S, A>, initial?: any, init?: any): [S, Dispatch<A>];
export function useRef<T>(initial?: T): RefObject<T>;
export function useContext<T>(context: Context<T>): T;
export function useMemo<T>(compute: () => T, dependencies?: any): T;
export function useCallback<F>(callback: F, dependencies?: any): F;
export function useDeferredValue<T>(value: T): T;
export function useImperativeHandle<T>(ref: RefObject<T>, create: () => T, dependencies?: any): void;
export function useSyncExternalStore<T>(subscribe: any, snapshot: () => T, serverSnapshot?: () => T): T;
export function useEffect(effect: () => any, dependencies?: any): void;
export function useLayoutEffect(effect: () => any, dependencies?: any): void;
export function useId(): string;
