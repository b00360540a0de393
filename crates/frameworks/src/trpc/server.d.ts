// tRPC's server. A router keeps the literal that it was given, so a procedure is the key that names it there.

type __PreferredToInstalled = true;

// A literal that is expected to be this declares its keys, and fills none.
type Fresh = Record<never, any>;
type Overwritten<T, More> = Omit<T, keyof More> & More;

// zod, a Standard Schema, or a function.
type Accepted<P> = P extends { _input: infer I } ? I : P extends { "~standard": { types?: { input: infer I } } } ? I : ReturnType<P>;
type Parsed<P> = P extends { _output: infer O } ? O : P extends { "~standard": { types?: { output: infer O } } } ? O : ReturnType<P>;

export interface Procedure<I = any, O = any> {
  __procedure: true;
  __input: I;
  __output: O;
}

interface Call<Context, Input> {
  ctx: Context;
  input: Input;
  path: string;
  type: string;
  signal: AbortSignal;
}

interface Passed<More> {
  __context: More;
  ok: boolean;
  data: any;
  error: TRPCError;
}
interface Step<Context, Meta, Input> extends Call<Context, Input> {
  meta: Meta;
  getRawInput(): Promise<any>;
  next<More = Fresh>(changes?: { ctx?: More; input?: any }): Promise<Passed<More>>;
}
type StepFunction<Context, Meta, Input, More> = (step: Step<Context, Meta, Input>) => Promise<Passed<More>>;
interface Middleware<Context, Meta, Added> {
  __added: Added;
  unstable_pipe<More = Fresh>(next: StepFunction<Overwritten<Context, Added>, Meta, any, More>): Middleware<Context, Meta, Overwritten<Added, More>>;
}

type Yielded<R> = R extends AsyncIterable<infer T> ? T : R extends { __emitted: infer T } ? T : any;

// `Given` is what a client passes, and `Input` what the parsers make of that.
export interface ProcedureBuilder<Context = any, Meta = any, Given = Fresh, Input = Fresh> {
  input<P>(parser: P): ProcedureBuilder<Context, Meta, Given & Accepted<P>, Input & Parsed<P>>;
  output<P>(parser: P): CheckedBuilder<Context, Meta, Given, Input, P>;
  meta(meta: Meta): this;
  use<More>(middleware: Middleware<any, any, More>): ProcedureBuilder<Overwritten<Context, More>, Meta, Given, Input>;
  use<More = Fresh>(middleware: StepFunction<Context, Meta, Input, More>): ProcedureBuilder<Overwritten<Context, More>, Meta, Given, Input>;
  concat<C, G, I>(other: ProcedureBuilder<C, any, G, I>): ProcedureBuilder<Overwritten<Context, C>, Meta, Given & G, Input & I>;
  query<R>(resolve: (call: Call<Context, Input>) => R): Procedure<Given, Awaited<R>>;
  mutation<R>(resolve: (call: Call<Context, Input>) => R): Procedure<Given, Awaited<R>>;
  subscription<R>(resolve: (call: Call<Context, Input>) => R): Procedure<Given, Yielded<Awaited<R>>>;
}

// After `output`, the parser says what the resolver returns.
interface CheckedBuilder<Context, Meta, Given, Input, Out> {
  input<P>(parser: P): CheckedBuilder<Context, Meta, Given & Accepted<P>, Input & Parsed<P>, Out>;
  meta(meta: Meta): this;
  use<More>(middleware: Middleware<any, any, More>): CheckedBuilder<Overwritten<Context, More>, Meta, Given, Input, Out>;
  use<More = Fresh>(middleware: StepFunction<Context, Meta, Input, More>): CheckedBuilder<Overwritten<Context, More>, Meta, Given, Input, Out>;
  query(resolve: (call: Call<Context, Input>) => Accepted<Out> | Promise<Accepted<Out>>): Procedure<Given, Parsed<Out>>;
  mutation(resolve: (call: Call<Context, Input>) => Accepted<Out> | Promise<Accepted<Out>>): Procedure<Given, Parsed<Out>>;
  subscription(resolve: (call: Call<Context, Input>) => any): Procedure<Given, Yielded<Parsed<Out>>>;
}

export type Caller<R> = { [K in keyof R]: R[K] extends Procedure<infer I, infer O> ? (input: I) => Promise<O> : Caller<R[K]> };
type Router<R, Context> = R & { createCaller(context: Context): Caller<R> };

interface Root<Context, Meta> {
  procedure: ProcedureBuilder<Context, Meta>;
  router<R = Fresh>(procedures: R): Router<R, Context>;
  mergeRouters<A, B = Fresh, C = Fresh, D = Fresh, E = Fresh, F = Fresh>(a: A, b?: B, c?: C, d?: D, e?: E, f?: F): A & B & C & D & E & F;
  middleware<More = Fresh>(step: StepFunction<Context, Meta, any, More>): Middleware<Context, Meta, More>;
  createCallerFactory<R>(router: R): (context: Context | (() => Context | Promise<Context>), options?: any) => Caller<R>;
}

interface Initialiser<Context, Meta> {
  context<C>(): Initialiser<C extends (...values: any) => infer Made ? Awaited<Made> : C, Meta>;
  meta<M>(): Initialiser<Context, M>;
  create(options?: { errorFormatter?(failure: { shape: any; error: TRPCError; ctx: Context }): any }): Root<Context, Meta>;
}
export const initTRPC: Initialiser<any, any>;

export function experimental_standaloneMiddleware<T>(): {
  create<More = Fresh>(step: StepFunction<T["ctx"], T["meta"], T["input"], More>): Middleware<T["ctx"], T["meta"], More>;
};
export { experimental_standaloneMiddleware as experimental_trpcMiddleware };
export function lazy<R>(load: () => Promise<R>): R;

export class TRPCError extends Error {
  constructor(details: { code: string; message?: string; cause?: any });
  code: string;
  cause?: any;
}

export type AnyRouter = any;
export type AnyTRPCRouter = any;
export type TRPCRouterRecord = Fresh;
export type inferProcedureInput<P> = P["__input"];
export type inferProcedureOutput<P> = P["__output"];
export type inferRouterInputs<R> = { [K in keyof R]: R[K] extends Procedure<infer I, any> ? I : inferRouterInputs<R[K]> };
export type inferRouterOutputs<R> = { [K in keyof R]: R[K] extends Procedure<any, infer O> ? O : inferRouterOutputs<R[K]> };
export type inferAsyncReturnType<F> = Awaited<ReturnType<F>>;
