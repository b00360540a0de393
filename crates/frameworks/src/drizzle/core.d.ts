// Drizzle, in all of its dialects. The keys of a table's literal are its columns, and the members of its rows.

import type { ZodObject, ZodType } from "zod";

type __PreferredToInstalled = true;

// A literal that is expected to be this declares its keys, and fills none.
type Fresh = Record<never, any>;
type OneOrMore<T> = T | T[];

export interface SQL<T = any> {
  __data: T;
  as(name?: string): this;
  mapWith(decoder: any): this;
}
export const sql: (<T>(text: any, ...values: any[]) => SQL<T>) & Record<string, any>;

export interface Column<T = any> {
  __data: T;
  name: string;
  enumValues: T[];
  $type<Own>(): Column<Own>;
  array(size?: number): Column<T[]>;
  default(value: T | SQL): this;
  $default(make: () => T): this;
  $defaultFn(make: () => T): this;
  $onUpdate(make: () => T): this;
  $onUpdateFn(make: () => T): this;
  references(target: () => any, actions?: any): this;
  notNull(): this;
  primaryKey(options?: any): this;
  unique(...options: any[]): this;
  defaultNow(): this;
  defaultRandom(): this;
  onUpdateNow(): this;
  autoincrement(): this;
  generatedAlwaysAs(...options: any[]): this;
  generatedAlwaysAsIdentity(options?: any): this;
  generatedByDefaultAsIdentity(options?: any): this;
}
export { Column as AnyColumn, Column as AnyPgColumn, Column as AnyMySqlColumn, Column as AnySQLiteColumn };

// A mode may change the class of a value, but never to one of the project's.
function column(name?: any, options?: any): Column<string | number | boolean | Date>;
// Without `$type`, nothing is known of what it holds.
function opaque(name?: any, options?: any): Column;
export { opaque as json, opaque as jsonb, opaque as blob };
export { column as text, column as varchar, column as char, column as uuid, column as integer };
export { column as int, column as smallint, column as tinyint, column as mediumint, column as bigint };
export { column as serial, column as smallserial, column as bigserial, column as boolean, column as numeric };
export { column as decimal, column as real, column as double, column as float, column as doublePrecision };
export { column as timestamp, column as datetime, column as date, column as time, column as year };
export { column as interval, column as inet, column as cidr, column as macaddr, column as binary };
export { column as varbinary, column as tinytext, column as mediumtext, column as longtext, column as vector };
export { column as mysqlEnum };
export function pgEnum<V>(name: string, values: V[]): ((name?: string) => Column<V>) & { enumValues: V[] };
export function customType<T>(definition: any): (name?: any, options?: any) => Column<T["data"]>;

// A nested selection is an object of columns, or a whole table.
type Row<C> = { [K in keyof C]?: C[K] extends { __data: infer T } ? T : C[K] extends { __columns: infer Inner } ? Row<Inner> : Row<C[K]> };
type Values<C> = { [K in keyof C]?: C[K]["__data"] };

interface Source<Name, C> {
  __name: Name;
  __columns: C;
  $inferSelect: Values<C>;
  $inferInsert: Values<C>;
  enableRLS(): Table<Name, C>;
}
export type Table<Name = any, C = any> = C & Source<Name, C>;
export type InferSelectModel<T> = T["$inferSelect"];
export { InferSelectModel as InferInsertModel, InferSelectModel as InferModel };

interface ColumnKinds {
  [kind: string]: typeof opaque;
}
interface TableMaker {
  <Name, C = Fresh>(name: Name, columns: (kinds: ColumnKinds) => C, more?: (table: C) => any): Table<Name, C>;
  <Name, C = Fresh>(name: Name, columns: C, more?: (table: C) => any): Table<Name, C>;
}
export const pgTable: TableMaker;
export { pgTable as mysqlTable, pgTable as sqliteTable };
export function pgTableCreator(rename: (name: string) => string): TableMaker;
export { pgTableCreator as mysqlTableCreator, pgTableCreator as sqliteTableCreator };
export function pgSchema(name: string): { table: TableMaker; enum: typeof pgEnum };
export { pgSchema as mysqlSchema };
export function alias<T, Name>(table: T, name: Name): Table<Name, T["__columns"]>;
export function getTableColumns<T>(table: T): T["__columns"];
export { alias as aliasedTable, getTableColumns as getColumns };

function operator(...operands: any[]): SQL<number>;
export { operator as count, operator as countDistinct, operator as sum, operator as avg, operator as min, operator as max };

interface Relation<T, IsMany> {
  __target: T;
  __many: IsMany;
}
interface Relations<Name, R> {
  __owner: Name;
  __relations: R;
}
interface RelationKinds {
  one<T>(table: T, keys?: { fields?: any[]; references?: any[]; relationName?: string }): Relation<T, false>;
  many<T>(table: T, options?: { relationName?: string }): Relation<T, true>;
}
export function relations<T, R>(table: T, declare: (kinds: RelationKinds) => R): Relations<T["__name"], R>;

// The relational queries. `S` is the schema, among whose exports a table's relations are. A result has every
// column and relation, as the compiler has checked that only those are read which the query asked for.
type Declared<Export, Name> = Export extends Relations<Name, infer R> ? R : never;
type RelationsOf<S, T> = Fresh | Declared<S[keyof S], T["__name"]>;
type Related<S, R> = { [K in keyof R]?: R[K]["__many"] extends true ? Loaded<S, R[K]["__target"]>[] : Loaded<S, R[K]["__target"]> };
type Loaded<S, T> = T["$inferSelect"] & Related<S, RelationsOf<S, T>>;
type Nested<S, R> = { [K in keyof R]?: Search<S, R[K]["__target"]> | boolean };
type Flags<C> = { [K in keyof C]?: boolean };
type Clause<T> = (columns: T["__columns"], operators: Record<string, typeof operator>) => any;
interface Search<S, T> {
  columns?: Flags<T["__columns"]>;
  with?: Nested<S, RelationsOf<S, T>>;
  where?: Clause<T>;
  orderBy?: Clause<T>;
  extras?: Clause<T> | Fresh;
  limit?: number;
  offset?: number;
}
interface Finder<S, T> {
  findMany(search?: Search<S, T>): Statement<Loaded<S, T>[]>;
  findFirst(search?: Search<S, T>): Statement<Loaded<S, T>>;
}

interface Statement<Result> extends Promise<Result> {
  execute(values?: any): Promise<Result>;
  prepare(name?: string): this;
  sync(): Result;
  all(values?: any): Result;
  get(values?: any): Result[number];
  run(values?: any): {};
}

type Condition<C> = SQL | ((columns: C) => any);
// `Joined` is what a row is after a join: one part for each table, unless the query names its fields.
interface Select<C, Result, Joined> extends Statement<Result[]> {
  where(condition?: Condition<C>): this;
  having(condition?: Condition<C>): this;
  orderBy(...order: Condition<C>[]): this;
  groupBy(...columns: Condition<C>[]): this;
  limit(count: any): this;
  offset(count: any): this;
  for(...lock: any[]): this;
  union(other: any): this;
  unionAll(other: any): this;
  $dynamic(): this;
  as<Name>(name: Name): Table<Name, C>;
  innerJoin<T>(table: T, on?: Condition<C>): Join<C, Joined, T>;
  leftJoin<T>(table: T, on?: Condition<C>): Join<C, Joined, T>;
  rightJoin<T>(table: T, on?: Condition<C>): Join<C, Joined, T>;
  fullJoin<T>(table: T, on?: Condition<C>): Join<C, Joined, T>;
  crossJoin<T>(table: T): Join<C, Joined, T>;
}
type Keyed<T> = Record<T["__name"], T["$inferSelect"]>;
type Join<C, Joined, T> = Joined extends "named" ? Select<C, Row<C>, Joined> : Select<C, Joined & Keyed<T>, Joined & Keyed<T>>;
interface Selector {
  (): { from<T>(table: T): Select<T["__columns"], T["$inferSelect"], Keyed<T>> };
  <C = Fresh>(fields: C): { from(table: any): Select<C, Row<C>, "named"> };
}

interface Write<T> extends Statement<{}> {
  values(rows: OneOrMore<T["$inferInsert"]>): this;
  set(changes: T["$inferInsert"]): this;
  select(query: any): this;
  from(table: any): this;
  where(condition?: any): this;
  ignore(): this;
  onConflictDoNothing(conflict?: { target?: any; where?: any }): this;
  onConflictDoUpdate(conflict: { target?: any; set: T["$inferInsert"]; where?: any }): this;
  onDuplicateKeyUpdate(conflict: { set: T["$inferInsert"] }): this;
  $returningId(): Statement<T["$inferSelect"][]>;
  returning(): Statement<T["$inferSelect"][]>;
  returning<C = Fresh>(fields: C): Statement<Row<C>[]>;
}

export interface Database<S = any> {
  query: { [K in keyof S]: Finder<S, S[K]> };
  select: Selector;
  selectDistinct: Selector;
  selectDistinctOn<C = Fresh>(on: any[], fields: C): { from(table: any): Select<C, Row<C>, "named"> };
  insert<T>(table: T): Write<T>;
  update<T>(table: T): Write<T>;
  delete<T>(table: T): Write<T>;
  transaction<R>(run: (transaction: Database<S>) => R, options?: any): R;
  batch<All>(statements: All): Promise<{ [K in keyof All]: Awaited<All[K]> }>;
  $with<Name>(name: Name): { as<C>(query: Select<C, any, any>): Table<Name, C> };
  with(...queries: any[]): this;
  $count(table: any, condition?: any): Promise<number>;
}
export { Database as NodePgDatabase, Database as PostgresJsDatabase, Database as NeonHttpDatabase, Database as NeonDatabase };
export { Database as PgliteDatabase, Database as VercelPgDatabase, Database as MySql2Database, Database as PlanetScaleDatabase };
export { Database as BetterSQLite3Database, Database as LibSQLDatabase, Database as DrizzleD1Database };
export { Database as BunSQLiteDatabase, Database as ExpoSQLiteDatabase };
export type PgDatabase<Result, S = any> = Database<S>;
export type BaseSQLiteDatabase<Mode, Result, S = any> = Database<S>;
export type MySqlDatabase<Result, Prepared, S = any> = Database<S>;
export { PgDatabase as PgTransaction, BaseSQLiteDatabase as SQLiteTransaction, MySqlDatabase as MySqlTransaction };

export function drizzle<S>(options: { schema?: S }): Database<S>;
export function drizzle<S>(client: any, options: { schema?: S }): Database<S>;

// drizzle-zod.
type Shape<C> = { [K in keyof C]: ZodType<C[K]["__data"]> };
export function createSelectSchema<T>(table: T, changes?: { [K in keyof T["__columns"]]?: any }): ZodObject<Shape<T["__columns"]>>;
export { createSelectSchema as createInsertSchema, createSelectSchema as createUpdateSchema };
