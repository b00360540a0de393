// The parts of RxJS through which the project's own values pass.

export interface OperatorFunction<T, R> { (source: Observable<T>): Observable<R> }
export type MonoTypeOperatorFunction<T> = OperatorFunction<T, T>;
type Op<T, R> = OperatorFunction<T, R>;
type Source<T> = Observable<T> | PromiseLike<T> | T[];

export interface Observer<T> { next?: (value: T) => void; error?: (error: any) => void; complete?: () => void }
export declare class Subscription { unsubscribe(): void }

export declare class Observable<T> {
  subscribe(observer?: Observer<T>): Subscription;
  subscribe(next: (value: T) => void, error?: (error: any) => void, complete?: () => void): Subscription;
  pipe<A>(a: Op<T, A>): Observable<A>;
  pipe<A, B>(a: Op<T, A>, b: Op<A, B>): Observable<B>;
  pipe<A, B, C>(a: Op<T, A>, b: Op<A, B>, c: Op<B, C>): Observable<C>;
  pipe<A, B, C, D>(a: Op<T, A>, b: Op<A, B>, c: Op<B, C>, d: Op<C, D>): Observable<D>;
  pipe<A, B, C, D, E>(a: Op<T, A>, b: Op<A, B>, c: Op<B, C>, d: Op<C, D>, e: Op<D, E>): Observable<E>;
  pipe<A, B, C, D, E, F>(a: Op<T, A>, b: Op<A, B>, c: Op<B, C>, d: Op<C, D>, e: Op<D, E>, f: Op<E, F>): Observable<F>;
  pipe(...operators: any[]): Observable<any>;
  toPromise(): Promise<T>;
}
export declare class Subject<T> extends Observable<T> { next(value: T): void; asObservable(): Observable<T> }
export declare class ReplaySubject<T> extends Subject<T> {}
export declare class BehaviorSubject<T> extends Subject<T> { constructor(value: T); value: T; getValue(): T }

export declare function of<T>(...values: T[]): Observable<T>;
export declare function from<T>(source: Source<T>): Observable<T>;
export declare function firstValueFrom<T>(source: Observable<T>): Promise<T>;
export declare function lastValueFrom<T>(source: Observable<T>): Promise<T>;

export declare function map<T, R>(project: (value: T, index: number) => R): Op<T, R>;
export declare function concatMap<T, R>(project: (value: T, index: number) => Source<R>): Op<T, R>;
export declare function exhaustMap<T, R>(project: (value: T, index: number) => Source<R>): Op<T, R>;
export declare function mergeMap<T, R>(project: (value: T, index: number) => Source<R>): Op<T, R>;
export declare function switchMap<T, R>(project: (value: T, index: number) => Source<R>): Op<T, R>;
export declare function filter<T, S extends T>(test: (value: T, index: number) => value is S): Op<T, S>;
export declare function filter<T>(test: (value: T, index: number) => any): Op<T, T>;
export declare function first<T>(test?: (value: T, index: number) => any): Op<T, T>;
export declare function tap<T>(observer: Observer<T>): Op<T, T>;
export declare function tap<T>(next: (value: T) => void): Op<T, T>;
export declare function catchError<T>(...options: any[]): Op<T, T>;
export declare function debounceTime<T>(...options: any[]): Op<T, T>;
export declare function delay<T>(...options: any[]): Op<T, T>;
export declare function distinctUntilChanged<T>(...options: any[]): Op<T, T>;
export declare function finalize<T>(...options: any[]): Op<T, T>;
export declare function retry<T>(...options: any[]): Op<T, T>;
export declare function share<T>(...options: any[]): Op<T, T>;
export declare function shareReplay<T>(...options: any[]): Op<T, T>;
export declare function skip<T>(...options: any[]): Op<T, T>;
export declare function take<T>(...options: any[]): Op<T, T>;
export declare function takeUntil<T>(...options: any[]): Op<T, T>;
export declare function throttleTime<T>(...options: any[]): Op<T, T>;
export declare function timeout<T>(...options: any[]): Op<T, T>;
