// The parts of Angular through which the project's own values pass.

import { Subject } from "rxjs";

export interface Signal<T> { (): T }
export interface WritableSignal<T> extends Signal<T> {
  set(value: T): void;
  update(change: (value: T) => T): void;
  asReadonly(): Signal<T>;
}
export interface InputSignal<T> extends Signal<T> {}
export interface ModelSignal<T> extends WritableSignal<T> { subscribe(next: (value: T) => void): void }
export interface OutputEmitterRef<T> { emit(value: T): void; subscribe(next: (value: T) => void): void }
export interface ResourceRef<T> { value: WritableSignal<T>; isLoading: Signal<boolean>; hasValue(): boolean }
export declare class EventEmitter<T> extends Subject<T> { emit(value?: T): void }
export declare class InjectionToken<T> { constructor(description: string, options?: any); "[value]": T }

export declare function signal<T>(value: T, options?: any): WritableSignal<T>;
export declare function computed<T>(compute: () => T, options?: any): Signal<T>;
export declare function linkedSignal<T>(compute: () => T, options?: any): WritableSignal<T>;
export declare function linkedSignal<S, T>(options: { source: () => S; computation: (source: S, previous?: any) => T }): WritableSignal<T>;
export declare function untracked<T>(compute: () => T): T;
export declare function output<T>(options?: any): OutputEmitterRef<T>;
export declare function inject<T>(token: InjectionToken<T>, options?: any): T;
export declare function inject<T>(token: new (...values: any[]) => T, options?: any): T;

export declare const input: { <T, W = T>(value?: T, options?: any): InputSignal<T>; required<T, W = T>(options?: any): InputSignal<T> };
export declare const model: { <T>(value?: T, options?: any): ModelSignal<T>; required<T>(options?: any): ModelSignal<T> };

type Locator<T> = (new (...values: any[]) => T) | string;
interface ChildQuery { <T>(locator: Locator<T>): Signal<T>; required<T>(locator: Locator<T>): Signal<T> }
export declare const viewChild: ChildQuery;
export declare const contentChild: ChildQuery;
export declare function viewChildren<T>(locator: Locator<T>): Signal<T[]>;
export declare function contentChildren<T>(locator: Locator<T>): Signal<T[]>;
