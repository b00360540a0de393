// zod 3 and 4, and zod Mini. The keys of a shape declare the members of what its schema takes and gives.
//
// What leaves those members as they are, such as `optional` and `refine`, gives the same schema back.

import * as z from "zod";
export { z };
export default z;

type __PreferredToInstalled = true;

// A literal that is expected to be this declares its keys, and fills none.
type Fresh = Record<never, any>;

type Output<T> = T["_output"];
type Input<T> = T["_input"];
export { Output as infer, Output as output, Output as TypeOf, Output as Infer, Input as input };

export interface ZodIssue {
  code: string;
  message: string;
  path: string[];
}
type FieldErrors<T> = { [K in keyof T]?: string[] };
type Formatted<T> = { [K in keyof T]?: Formatted<T[K]> } & { _errors: string[] };
export class ZodError<T = any> extends Error {
  issues: ZodIssue[];
  errors: ZodIssue[];
  flatten(map?: any): { formErrors: string[]; fieldErrors: FieldErrors<T> };
  format(map?: any): Formatted<T>;
}
export function flattenError<T>(error: ZodError<T>): { formErrors: string[]; fieldErrors: FieldErrors<T> };

export interface ZodSafeParseResult<T> {
  success: boolean;
  data: T;
  error: ZodError<T>;
}
export type SafeParseReturnType<I, O> = ZodSafeParseResult<O>;
export type SafeParseSuccess<O> = ZodSafeParseResult<O>;

export interface RefinementCtx {
  addIssue(issue: Fresh | string): void;
}

// The input is the second argument in zod 4, and the third in zod 3.
export class ZodType<O = any, D = O, I = D> {
  _output: O;
  _input: I;
  _type: O;
  _def: any;
  def: any;
  _zod: { output: O; input: I; def: any };
  "~standard": { version: 1; vendor: string; validate(value: any): any; types?: { input: I; output: O } };
  description?: string;

  parse(value: unknown, options?: any): O;
  parseAsync(value: unknown, options?: any): Promise<O>;
  safeParse(value: unknown, options?: any): ZodSafeParseResult<O>;
  safeParseAsync(value: unknown, options?: any): Promise<ZodSafeParseResult<O>>;
  spa(value: unknown, options?: any): Promise<ZodSafeParseResult<O>>;
  decode(value: I): O;
  encode(value: O): I;

  optional(): this;
  nullable(): this;
  nullish(): this;
  nonoptional(): this;
  readonly(): this;
  brand<B>(name?: B): this;
  unwrap(): this;
  innerType(): this;
  sourceType(): this;
  removeDefault(): this;
  describe(text: string): this;
  meta(data?: any): this;
  openapi(...data: any[]): this;
  register(registry: any, data?: any): this;
  check(...checks: any[]): this;
  default(value: O | (() => O)): this;
  prefault(value: I | (() => I)): this;
  catch(value: O | ((context: any) => O)): this;
  refine(test: (value: O) => any, problem?: Problem | string | ((value: O) => any)): this;
  superRefine(test: (value: O, context: RefinementCtx) => any): this;
  overwrite(change: (value: O) => O): this;

  array(): ZodArray<this>;
  promise(): ZodType<Promise<O>, any, Promise<I>>;
  or<T>(other: T): ZodType<O | T["_output"], any, I | T["_input"]>;
  and<T>(other: T): ZodType<O & T["_output"], any, I & T["_input"]>;
  transform<R = Fresh>(change: (value: O, context: RefinementCtx) => R): ZodType<Awaited<R>, any, I>;
  pipe<T>(next: T): ZodType<T["_output"], any, I>;
}
export { ZodType as ZodSchema, ZodType as Schema };
export type ZodTypeAny = ZodType;
export type ZodRawShape = Record<string, ZodType>;
export type AnyZodObject = ZodObject<any>;
export type ZodOptional<T = ZodType> = T;
export type ZodNullable<T = ZodType> = T;
export type ZodDefault<T = ZodType> = T;
export type ZodEffects<T = ZodType, O = T["_output"], I = T["_input"]> = ZodType<O, any, I>;

interface Problem {
  message?: string;
  error?: any;
  path?: any[];
  params?: any;
}

// The checks of strings, numbers, dates and collections.
class Checked<O, I = O> extends ZodType<O, any, I> {
  min(...limit: any[]): this;
  max(...limit: any[]): this;
  length(...limit: any[]): this;
  size(...limit: any[]): this;
  gt(...limit: any[]): this;
  gte(...limit: any[]): this;
  lt(...limit: any[]): this;
  lte(...limit: any[]): this;
  multipleOf(...step: any[]): this;
  step(...step: any[]): this;
  regex(...pattern: any[]): this;
  includes(...text: any[]): this;
  startsWith(...text: any[]): this;
  endsWith(...text: any[]): this;
  nonempty(problem?: any): this;
  int(problem?: any): this;
  positive(problem?: any): this;
  nonnegative(problem?: any): this;
  negative(problem?: any): this;
  nonpositive(problem?: any): this;
  finite(problem?: any): this;
  safe(problem?: any): this;
  email(problem?: any): this;
  url(problem?: any): this;
  uuid(problem?: any): this;
  cuid(problem?: any): this;
  cuid2(problem?: any): this;
  ulid(problem?: any): this;
  nanoid(problem?: any): this;
  emoji(problem?: any): this;
  jwt(problem?: any): this;
  ip(problem?: any): this;
  cidr(problem?: any): this;
  base64(problem?: any): this;
  base64url(problem?: any): this;
  date(problem?: any): this;
  time(problem?: any): this;
  datetime(problem?: any): this;
  duration(problem?: any): this;
  trim(problem?: any): this;
  toLowerCase(problem?: any): this;
  toUpperCase(problem?: any): this;
  lowercase(problem?: any): this;
  uppercase(problem?: any): this;
  normalize(problem?: any): this;
}
export class ZodString extends Checked<string> {}
export class ZodNumber extends Checked<number> {}
export class ZodBoolean extends Checked<boolean> {}
export class ZodDate extends Checked<Date> {}

export class ZodArray<T = ZodType> extends Checked<T["_output"][], T["_input"][]> {
  element: T;
  unwrap(): T;
}

export class ZodLiteral<V = any> extends ZodType<V> {
  value: V;
}

export class ZodEnum<V = any, Names = any> extends ZodType<V> {
  options: V[];
  enum: Names;
  Enum: Names;
  Values: Names;
  extract(values: any): this;
  exclude(values: any): this;
}

type Outputs<S> = { [K in keyof S]?: S[K]["_output"] };
type Inputs<S> = { [K in keyof S]?: S[K]["_input"] };
type Mask<S> = { [K in keyof S]?: boolean };
type Extended<S, More> = Omit<S, keyof More> & More;

export class ZodObject<S = any> extends ZodType<Outputs<S>, any, Inputs<S>> {
  shape: S;
  extend<More = Fresh>(shape: More): ZodObject<Extended<S, More>>;
  safeExtend<More = Fresh>(shape: More): ZodObject<Extended<S, More>>;
  merge<T>(other: T): ZodObject<Extended<S, T["shape"]>>;
  pick<M extends Mask<S> = Mask<S>>(mask: M): ZodObject<Pick<S, keyof M>>;
  omit<M extends Mask<S> = Mask<S>>(mask: M): ZodObject<Omit<S, keyof M>>;
  partial(mask?: Mask<S>): this;
  required(mask?: Mask<S>): this;
  deepPartial(): this;
  strict(problem?: any): this;
  strip(): this;
  passthrough(): this;
  loose(): this;
  catchall(schema: any): this;
  keyof(): ZodEnum<keyof S, { [K in keyof S]: K }>;
}

export class ZodUnion<Options = any> extends ZodType<Options[number]["_output"], any, Options[number]["_input"]> {
  options: Options;
}

export function object<S = Fresh>(shape?: S, options?: any): ZodObject<S>;
export function strictObject<S = Fresh>(shape: S, options?: any): ZodObject<S>;
export function looseObject<S = Fresh>(shape: S, options?: any): ZodObject<S>;
export function array<T>(element: T, options?: any): ZodArray<T>;
export function union<Options>(options: Options, problem?: any): ZodUnion<Options>;
export function xor<Options>(options: Options, problem?: any): ZodUnion<Options>;
export function discriminatedUnion<Options>(key: string, options: Options, problem?: any): ZodUnion<Options>;
export function intersection<A, B>(left: A, right: B): ZodType<A["_output"] & B["_output"], any, A["_input"] & B["_input"]>;
export function tuple<Parts>(parts: Parts, rest?: any): ZodType<Outputs<Parts>, any, Inputs<Parts>>;
export function record<V>(value: V): ZodType<Record<string, V["_output"]>, any, Record<string, V["_input"]>>;
export function record<K, V>(key: K, value: V, options?: any): ZodType<Record<string, V["_output"]>, any, Record<string, V["_input"]>>;
export { record as partialRecord };
export function map<K, V>(key: K, value: V): Checked<Map<K["_output"], V["_output"]>>;
export function set<T>(element: T): Checked<Set<T["_output"]>>;
export function promise<T>(schema: T): ZodType<Promise<T["_output"]>>;
export function lazy<T>(make: () => T): T;
export function preprocess<T>(change: (value: any, context: RefinementCtx) => any, schema: T): ZodType<T["_output"], any, any>;
export function pipe<A, B>(first: A, next: B): ZodType<B["_output"], any, A["_input"]>;
export function codec<A, B>(first: A, next: B, ways: any): ZodType<B["_output"], any, A["_input"]>;
export function custom<T>(test?: any, problem?: any): ZodType<T>;
export function literal<V>(value: V, problem?: any): ZodLiteral<V>;
export function nativeEnum<E>(values: E, problem?: any): ZodEnum<E[keyof E], E>;
function enumeration<V>(values: V[], problem?: any): ZodEnum<V, { [K in V]: K }>;
function enumeration<E>(values: E, problem?: any): ZodEnum<E[keyof E], E>;
function instance<C>(type: C, problem?: any): ZodType<InstanceType<C>>;
function nothing(problem?: any): ZodType<null>;
export { enumeration as enum, instance as instanceof, nothing as null, nothing as undefined, nothing as void, nothing as never };

function same<T>(schema: T, ...rest: any[]): T;
export { same as optional, same as nullable, same as nullish, same as readonly, same as _default };
export function extend<S, More = Fresh>(schema: ZodObject<S>, shape: More): ZodObject<Extended<S, More>>;
export function pick<S, M extends Mask<S> = Mask<S>>(schema: ZodObject<S>, mask: M): ZodObject<Pick<S, keyof M>>;
export function omit<S, M extends Mask<S> = Mask<S>>(schema: ZodObject<S>, mask: M): ZodObject<Omit<S, keyof M>>;
export function partial<S>(schema: ZodObject<S>, mask?: Mask<S>): ZodObject<S>;
export function parse<T>(schema: T, value: unknown): T["_output"];
export function safeParse<T>(schema: T, value: unknown): ZodSafeParseResult<T["_output"]>;

export function string(problem?: any): ZodString;
export { string as email, string as url, string as uuid, string as guid, string as cuid, string as cuid2, string as ulid };
export { string as nanoid, string as ipv4, string as ipv6, string as base64, string as jwt, string as httpUrl };
export function number(problem?: any): ZodNumber;
export { number as int, number as int32, number as float64, number as bigint, number as nan };
export function boolean(problem?: any): ZodBoolean;
export { boolean as stringbool };
export function date(problem?: any): ZodDate;
export function any(): ZodType;
export { any as unknown, any as json };
export const iso: Record<string, typeof string>;
export const coerce: { string: typeof string; number: typeof number; bigint: typeof number; boolean: typeof boolean; date: typeof date };
export const NEVER: never;
