// The generic types of Prisma's client. A schema's facts apply them to each of its models.

import type { ZodObject, ZodType } from "zod";

export interface Model<S, R, L, C> {
  scalars: S;
  row: R;
  links: L;
  compounds: C;
}

export type Scalars<M> = M["scalars"];
export type Row<M> = M["row"];
export type Counts<L> = { [K in keyof L]?: number };
type Each<T, V> = { [K in keyof T]?: V };
type OneOrMore<T> = T | T[];
export type FieldNames<M> = Each<M["scalars"], string>;

interface Filter<T> {
  equals?: T;
  in?: T[];
  notIn?: T[];
  not?: Filter<T> | T;
}
interface Combinators<M> {
  AND?: OneOrMore<Where<M>>;
  OR?: Where<M>[];
  NOT?: OneOrMore<Where<M>>;
}
interface Quantifiers<M> {
  is?: Where<M>;
  isNot?: Where<M>;
  some?: Where<M>;
  every?: Where<M>;
  none?: Where<M>;
}
type Filters<S> = { [K in keyof S]?: Filter<S[K]> | S[K] };
type RelationFilters<L> = { [K in keyof L]?: RelationFilter<L[K]> };
export type Where<M> = Filters<M["scalars"]> & RelationFilters<M["links"]> & M["compounds"] & Combinators<M>;
export type RelationFilter<M> = Where<M> & Quantifiers<M>;

type Selections<L> = { [K in keyof L]?: Arguments<L[K]> | boolean };
export type Select<M> = Each<M["scalars"], boolean> & Selections<M["links"]> & { _count?: Arguments<M> | boolean };

interface Aggregates<M> {
  _count?: Each<M["scalars"], number>;
  _sum?: M["scalars"];
  _avg?: M["scalars"];
  _min?: M["scalars"];
  _max?: M["scalars"];
}
type Orders<L> = { [K in keyof L]?: Order<L[K]> };
export type Order<M> = Each<M["scalars"], string | { sort?: string; nulls?: string }> & Orders<M["links"]> & Aggregates<M>;

interface Change<T> {
  set?: T;
  push?: T;
  increment?: number;
  decrement?: number;
  multiply?: number;
  divide?: number;
}
// A write through a relation takes the fields themselves, or `where` and `data`.
interface NestedWrite<M> {
  create?: OneOrMore<Data<M>>;
  createMany?: Arguments<M>;
  connect?: OneOrMore<Where<M>>;
  connectOrCreate?: OneOrMore<Arguments<M>>;
  disconnect?: OneOrMore<Where<M>> | boolean;
  set?: OneOrMore<Where<M>>;
  update?: OneOrMore<Data<M> & { where?: Where<M>; data?: Data<M> }>;
  updateMany?: OneOrMore<Arguments<M>>;
  upsert?: OneOrMore<Arguments<M>>;
  delete?: OneOrMore<Where<M>> | boolean;
  deleteMany?: OneOrMore<Where<M>>;
}
type Changes<S> = { [K in keyof S]?: S[K] | Change<S[K]> };
type NestedWrites<L> = { [K in keyof L]?: NestedWrite<L[K]> };
export type Data<M> = Changes<M["scalars"]> & NestedWrites<M["links"]>;

// The arguments of every operation. The compiler has already checked which of them one takes.
export interface Arguments<M> extends Aggregates<M> {
  where?: Where<M>;
  having?: Where<M>;
  cursor?: Where<M>;
  select?: Select<M>;
  include?: Select<M>;
  omit?: Select<M>;
  orderBy?: OneOrMore<Order<M>>;
  data?: OneOrMore<Data<M>>;
  create?: Data<M>;
  update?: Data<M>;
  take?: number;
  skip?: number;
  by?: OneOrMore<string>;
  distinct?: OneOrMore<string>;
  skipDuplicates?: boolean;
  // What the strings in `by` and `distinct` name.
  __fields?: M["scalars"];
}

// The fluent API: `findUnique(…).posts()`.
type Steps<R, L> = { [K in keyof L]?: (query?: Arguments<L[K]>) => Promise<R[K]> & Steps<Row<L[K]>, L[K]["links"]> };
type Found<M> = Promise<M["row"]> & Steps<M["row"], M["links"]>;

// An extension may give a delegate or the client any further member.
type Extensible = any;

export interface Delegate<M> extends Extensible {
  __model: M;
  fields: FieldNames<M>;
  findUnique(query: Arguments<M>): Found<M>;
  findUniqueOrThrow(query: Arguments<M>): Found<M>;
  findFirst(query?: Arguments<M>): Found<M>;
  findFirstOrThrow(query?: Arguments<M>): Found<M>;
  findMany(query?: Arguments<M>): Promise<M["row"][]>;
  create(query: Arguments<M>): Promise<M["row"]>;
  createMany(query: Arguments<M>): Promise<Prisma.BatchPayload>;
  createManyAndReturn(query: Arguments<M>): Promise<M["row"][]>;
  update(query: Arguments<M>): Promise<M["row"]>;
  updateMany(query: Arguments<M>): Promise<Prisma.BatchPayload>;
  updateManyAndReturn(query: Arguments<M>): Promise<M["row"][]>;
  upsert(query: Arguments<M>): Promise<M["row"]>;
  delete(query: Arguments<M>): Promise<M["row"]>;
  deleteMany(query?: Arguments<M>): Promise<Prisma.BatchPayload>;
  count(query?: Arguments<M>): Promise<number & Each<M["scalars"], number>>;
  aggregate(query: Arguments<M>): Promise<Aggregates<M>>;
  groupBy(query: Arguments<M>): Promise<(M["scalars"] & Aggregates<M>)[]>;
}

interface Computed<M> {
  needs?: Each<M["scalars"], boolean>;
  compute?(row: M["scalars"]): any;
}
interface Interception<M> {
  model: string;
  operation: string;
  args: Arguments<M>;
  query(query: Arguments<M>): Promise<any>;
}
interface Extension<C> {
  name?: string;
  result?: { [K in keyof C]?: Record<string, Computed<C[K]["__model"]>> };
  query?: { [K in keyof C]?: Record<string, (call: Interception<C[K]["__model"]>) => any> };
  model?: { [K in keyof C]?: any };
  client?: any;
}

export class Client<Options = any> extends Extensible {
  constructor(options?: Options);
  $connect(): Promise<void>;
  $disconnect(): Promise<void>;
  $on(event: string, listener: any): this;
  $use(middleware: any): void;
  $extends(extension: Extension<this>): this;
  $transaction<R>(run: (client: this) => R, options?: any): Promise<Awaited<R>>;
  $transaction<P>(queries: P, options?: any): Promise<{ [K in keyof P]: Awaited<P[K]> }>;
  $queryRaw<T>(query: any, ...values: any[]): Promise<T>;
  $queryRawUnsafe<T>(query: string, ...values: any[]): Promise<T>;
  $executeRaw(query: any, ...values: any[]): Promise<number>;
  $executeRawUnsafe(query: string, ...values: any[]): Promise<number>;
}

export namespace Prisma {
  export interface BatchPayload {
    count: number;
  }
  export type PrismaPromise<T> = Promise<T>;
  export type PromiseReturnType<F> = Awaited<ReturnType<F>>;
  export type JsonValue = any;
  export type JsonObject = any;
  export type JsonArray = any;
  export type InputJsonValue = any;
  export type InputJsonObject = any;
  export type SortOrder = string;
  export const SortOrder: { asc: string; desc: string };
  export type QueryMode = string;
  export const QueryMode: { default: string; insensitive: string };
  export const JsonNull: {};
  export const DbNull: {};
  export const AnyNull: {};
  export class Decimal {}
  export class Sql {}
  export class PrismaClientKnownRequestError extends Error {
    code: string;
  }
  export class PrismaClientValidationError extends Error {}
  export const empty: Sql;
  export function sql(text: any, ...values: any[]): Sql;
  export function raw(text: string): Sql;
  export function join(values: any, separator?: string): Sql;
  export function validator<V>(): <S extends V = V>(value: S) => S;
}

// What `zod-prisma-types` generates.
type Shape<S> = { [K in keyof S]: ZodType<S[K]> };
export type ModelSchema<M> = ZodObject<Shape<M["scalars"]>>;
export type EnumSchema<E> = ZodType<E>;
