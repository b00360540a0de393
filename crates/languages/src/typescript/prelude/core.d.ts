// The part of the standard library that carries the project's types, or shares names with its members.
// "[yielded]" is not real: it tells lowering what an iterator gives.

interface Object {
  toString(): string;
  toLocaleString(): string;
  valueOf(): any;
  hasOwnProperty(key: any): boolean;
  isPrototypeOf(value: any): boolean;
  propertyIsEnumerable(key: any): boolean;
}

declare const Object: {
  new (value?: any): Object;
  prototype: Object;
  assign<A, B>(target: A, source: B): A & B;
  assign<A, B, C>(target: A, first: B, second: C): A & B & C;
  assign(target: any, ...sources: any[]): any;
  freeze<T>(value: T): T;
  seal<T>(value: T): T;
  preventExtensions<T>(value: T): T;
  keys(value: any): string[];
  values<T>(value: T): T[keyof T][];
  entries<T>(value: T): [string, T[keyof T]][];
  fromEntries<T>(entries: Iterable<[any, T]>): { [key: string]: T };
  groupBy<T>(items: Iterable<T>, key: (item: T, index: number) => any): { [key: string]: T[] };
  create(prototype: any, properties?: any): any;
  defineProperty<T>(target: T, key: any, descriptor: PropertyDescriptor): T;
  defineProperties<T>(target: T, descriptors: { [key: string]: PropertyDescriptor }): T;
  getOwnPropertyDescriptor(value: any, key: any): PropertyDescriptor;
  getOwnPropertyNames(value: any): string[];
  getOwnPropertySymbols(value: any): symbol[];
  getPrototypeOf(value: any): any;
  setPrototypeOf<T>(value: T, prototype: any): T;
  hasOwn(value: any, key: any): boolean;
  is(left: any, right: any): boolean;
  isFrozen(value: any): boolean;
};

interface PropertyDescriptor {
  value?: any;
  writable?: boolean;
  enumerable?: boolean;
  configurable?: boolean;
  get?(): any;
  set?(value: any): void;
}

declare class Function {
  name: string;
  length: number;
  prototype: any;
  call(...values: any[]): any;
  apply(...values: any[]): any;
  bind(...values: any[]): any;
}

declare class String {
  length: number;
  [position: number]: string;
  [Symbol.iterator](): IterableIterator<string>;
  at(position: number): string;
  charAt(position: number): string;
  charCodeAt(position: number): number;
  codePointAt(position: number): number;
  concat(...parts: any[]): string;
  endsWith(part: string, end?: number): boolean;
  startsWith(part: string, start?: number): boolean;
  includes(part: string, start?: number): boolean;
  indexOf(part: string, start?: number): number;
  lastIndexOf(part: string, start?: number): number;
  localeCompare(...values: any[]): number;
  match(pattern: any): RegExpMatchArray;
  matchAll(pattern: any): IterableIterator<RegExpMatchArray>;
  normalize(form?: string): string;
  padStart(length: number, fill?: string): string;
  padEnd(length: number, fill?: string): string;
  repeat(count: number): string;
  replace(pattern: any, replacement: string | ((match: string, ...groups: any[]) => any)): string;
  replaceAll(pattern: any, replacement: string | ((match: string, ...groups: any[]) => any)): string;
  search(pattern: any): number;
  slice(start?: number, end?: number): string;
  split(separator?: any, limit?: number): string[];
  substr(start: number, length?: number): string;
  substring(start: number, end?: number): string;
  toLowerCase(): string;
  toUpperCase(): string;
  toLocaleLowerCase(): string;
  toLocaleUpperCase(): string;
  trim(): string;
  trimStart(): string;
  trimEnd(): string;
  static fromCharCode(...codes: number[]): string;
  static fromCodePoint(...codes: number[]): string;
  static raw(...parts: any[]): string;
}

declare class Number {
  toFixed(digits?: number): string;
  toPrecision(digits?: number): string;
  static isFinite(value: any): boolean;
  static isInteger(value: any): boolean;
  static isNaN(value: any): boolean;
  static isSafeInteger(value: any): boolean;
  static parseFloat(text: any): number;
  static parseInt(text: any, radix?: number): number;
}

declare class Boolean {}
declare class BigInt {}

declare class Symbol {
  description: string;
  static iterator: symbol;
  static asyncIterator: symbol;
  static dispose: symbol;
  static asyncDispose: symbol;
  static toStringTag: symbol;
  static for(key: string): symbol;
}

declare class RegExp {
  source: string;
  flags: string;
  global: boolean;
  lastIndex: number;
  test(text: any): boolean;
  exec(text: any): RegExpMatchArray;
}

interface RegExpMatchArray extends Array<string> {
  index: number;
  input: string;
  groups: { [name: string]: string };
}
type RegExpExecArray = RegExpMatchArray;

declare class Date {
  getTime(): number;
  getFullYear(): number;
  getMonth(): number;
  getDate(): number;
  getDay(): number;
  getHours(): number;
  getMinutes(): number;
  getSeconds(): number;
  getMilliseconds(): number;
  setTime(time: number): number;
  toISOString(): string;
  toUTCString(): string;
  toJSON(): string;
  static now(): number;
  static parse(text: string): number;
}

declare class Error {
  constructor(message?: any, options?: { cause?: any });
  name: string;
  message: string;
  stack?: string;
  cause?: any;
  static captureStackTrace(target: any, below?: any): void;
}
declare class TypeError extends Error {}
declare class RangeError extends Error {}
declare class SyntaxError extends Error {}
declare class ReferenceError extends Error {}
declare class AggregateError extends Error {
  errors: any[];
}

interface IteratorYieldResult<T> {
  done?: false;
  value: T;
}
interface IteratorReturnResult<T> {
  done: true;
  value: T;
}
interface IteratorResult<T, R = any> {
  done?: boolean;
  value: T;
}

interface Iterator<T, R = any, N = any> {
  "[yielded]": T;
  next(value?: any): IteratorResult<T>;
  return(value?: any): IteratorResult<T>;
  throw(error?: any): IteratorResult<T>;
}
interface Iterable<T, R = any, N = any> {
  [Symbol.iterator](): Iterator<T>;
}
interface IterableIterator<T, R = any, N = any> extends Iterator<T>, Iterable<T> {
  map<U>(transform: (item: T, index: number) => U): IterableIterator<U>;
  filter(keep: (item: T, index: number) => any): IterableIterator<T>;
  find(matches: (item: T, index: number) => any): T;
  forEach(visit: (item: T, index: number) => any): void;
  toArray(): T[];
}
interface Generator<T = any, R = any, N = any> extends IterableIterator<T> {}

interface AsyncIterator<T, R = any, N = any> {
  "[yielded]": T;
  next(value?: any): Promise<IteratorResult<T>>;
  return(value?: any): Promise<IteratorResult<T>>;
  throw(error?: any): Promise<IteratorResult<T>>;
}
interface AsyncIterable<T, R = any, N = any> {
  [Symbol.asyncIterator](): AsyncIterator<T>;
}
interface AsyncIterableIterator<T, R = any, N = any> extends AsyncIterator<T>, AsyncIterable<T> {}
interface AsyncGenerator<T = any, R = any, N = any> extends AsyncIterableIterator<T> {}

interface ArrayLike<T> {
  length: number;
  [position: number]: T;
}

declare class Array<T = any> implements Iterable<T>, ArrayLike<T> {
  length: number;
  [position: number]: T;
  [Symbol.iterator](): IterableIterator<T>;
  at(position: number): T;
  concat(...more: (T | T[])[]): T[];
  entries(): IterableIterator<[number, T]>;
  keys(): IterableIterator<number>;
  values(): IterableIterator<T>;
  every(holds: (item: T, index: number, all: T[]) => any, receiver?: any): boolean;
  some(holds: (item: T, index: number, all: T[]) => any, receiver?: any): boolean;
  fill<U>(value: U, start?: number, end?: number): (T | U)[];
  filter<S extends T>(keep: (item: T, index: number, all: T[]) => item is S, receiver?: any): S[];
  filter(keep: (item: T, index: number, all: T[]) => any, receiver?: any): T[];
  find<S extends T>(matches: (item: T, index: number, all: T[]) => item is S, receiver?: any): S;
  find(matches: (item: T, index: number, all: T[]) => any, receiver?: any): T;
  findLast(matches: (item: T, index: number, all: T[]) => any): T;
  findIndex(matches: (item: T, index: number, all: T[]) => any, receiver?: any): number;
  findLastIndex(matches: (item: T, index: number, all: T[]) => any): number;
  flat(depth?: number): (T extends (infer Inner)[] ? Inner : T)[];
  flatMap<U>(transform: (item: T, index: number, all: T[]) => U): (U extends (infer Inner)[] ? Inner : U)[];
  forEach(visit: (item: T, index: number, all: T[]) => any, receiver?: any): void;
  map<U>(transform: (item: T, index: number, all: T[]) => U, receiver?: any): U[];
  reduce(combine: (total: T, item: T, index: number, all: T[]) => T): T;
  reduce<U>(combine: (total: U, item: T, index: number, all: T[]) => U, initial: U): U;
  reduceRight(combine: (total: T, item: T, index: number, all: T[]) => T): T;
  reduceRight<U>(combine: (total: U, item: T, index: number, all: T[]) => U, initial: U): U;
  includes(item: any, start?: number): boolean;
  indexOf(item: any, start?: number): number;
  lastIndexOf(item: any, start?: number): number;
  join(separator?: string): string;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  unshift(...items: T[]): number;
  reverse(): T[];
  toReversed(): T[];
  slice(start?: number, end?: number): T[];
  splice(start: number, count?: number, ...items: T[]): T[];
  toSpliced(start: number, count?: number, ...items: T[]): T[];
  sort(compare?: (left: T, right: T) => any): T[];
  toSorted(compare?: (left: T, right: T) => any): T[];
  with(position: number, item: T): T[];
  static isArray(value: any): value is any[];
  static from<U>(items: Iterable<U>): U[];
  static from<U, V>(items: Iterable<U>, transform: (item: U, index: number) => V): V[];
  static from<V>(items: any, transform: (item: any, index: number) => V): V[];
  static of<U>(...items: U[]): U[];
}
type ReadonlyArray<T> = Array<T>;
type TemplateStringsArray = Array<string>;

declare class Map<K = any, V = any> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  size: number;
  [Symbol.iterator](): IterableIterator<[K, V]>;
  get(key: K): V;
  set(key: K, value: V): this;
  has(key: K): boolean;
  delete(key: K): boolean;
  clear(): void;
  forEach(visit: (value: V, key: K, all: Map<K, V>) => any, receiver?: any): void;
  entries(): IterableIterator<[K, V]>;
  keys(): IterableIterator<K>;
  values(): IterableIterator<V>;
}
type ReadonlyMap<K, V> = Map<K, V>;
declare class WeakMap<K = any, V = any> extends Map<K, V> {}

declare class Set<T = any> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  size: number;
  [Symbol.iterator](): IterableIterator<T>;
  add(item: T): this;
  has(item: T): boolean;
  delete(item: T): boolean;
  clear(): void;
  forEach(visit: (item: T, again: T, all: Set<T>) => any, receiver?: any): void;
  entries(): IterableIterator<[T, T]>;
  keys(): IterableIterator<T>;
  values(): IterableIterator<T>;
  union<U>(other: Set<U>): Set<T | U>;
  intersection(other: any): Set<T>;
  difference(other: any): Set<T>;
}
type ReadonlySet<T> = Set<T>;
declare class WeakSet<T = any> extends Set<T> {}

declare class WeakRef<T> {
  constructor(target: T);
  deref(): T;
}

interface PromiseLike<T> {
  then<U, V = never>(fulfilled?: (value: T) => U | PromiseLike<U>, rejected?: (reason: any) => V | PromiseLike<V>): PromiseLike<U | V>;
}

declare class Promise<T = any> implements PromiseLike<T> {
  constructor(start: (resolve: (value?: T) => void, reject: (reason?: any) => void) => any);
  then<U, V = never>(fulfilled?: (value: T) => U | PromiseLike<U>, rejected?: (reason: any) => V | PromiseLike<V>): Promise<U | V>;
  catch<V = never>(rejected?: (reason: any) => V | PromiseLike<V>): Promise<T | V>;
  finally(settled?: () => any): Promise<T>;
  static resolve<U>(value?: U | PromiseLike<U>): Promise<U>;
  static reject(reason?: any): Promise<never>;
  static all<U>(values: U): Promise<{ [K in keyof U]: Awaited<U[K]> }>;
  static allSettled<U>(values: U): Promise<{ [K in keyof U]: PromiseSettledResult<Awaited<U[K]>> }>;
  static race<U>(values: Iterable<U>): Promise<Awaited<U>>;
  static any<U>(values: Iterable<U>): Promise<Awaited<U>>;
  static withResolvers<U>(): { promise: Promise<U>; resolve(value?: U): void; reject(reason?: any): void };
}

interface PromiseFulfilledResult<T> {
  status: "fulfilled";
  value: T;
}
interface PromiseRejectedResult {
  status: "rejected";
  reason: any;
}
type PromiseSettledResult<T> = PromiseFulfilledResult<T> | PromiseRejectedResult;

declare const Proxy: { new <T>(target: T, handler: ProxyHandler<T>): T };

declare const JSON: {
  parse(text: any, revive?: any): any;
  stringify(value: any, replace?: any, indent?: any): string;
};

declare function structuredClone<T>(value: T): T;
declare function parseInt(text: any, radix?: number): number;
declare function parseFloat(text: any): number;
declare function encodeURIComponent(text: any): string;
declare function decodeURIComponent(text: any): string;

// Modifiers do not change what a member refers to.
type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
// The keyword `object`, where a conditional type tests for it.
type __NonPrimitive = any;

type Awaited<T> = T extends PromiseLike<infer Value> ? Value : T;
type Record<K, V> = { [Key in K]: V };
type Pick<T, K> = { [Key in K]: T[Key] };
type Omit<T, K> = { [Key in Exclude<keyof T, K>]: T[Key] };
type Exclude<T, U> = T extends U ? never : T;
type Extract<T, U> = T extends U ? T : never;
type ReturnType<F> = F extends (...values: any) => infer Result ? Result : any;
type InstanceType<C> = C extends new (...values: any) => infer Instance ? Instance : any;
type Parameters<F> = F extends (...values: infer All) => any ? All : any;
type ConstructorParameters<C> = C extends new (...values: infer All) => any ? All : any;
type BooleanConstructor = typeof Boolean;
type NumberConstructor = typeof Number;
type StringConstructor = typeof String;
type PropertyKey = string | number | symbol;
type Uppercase<T> = string;
type Lowercase<T> = string;
type Capitalize<T> = string;
type Uncapitalize<T> = string;
