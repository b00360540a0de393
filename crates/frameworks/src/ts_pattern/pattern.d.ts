// ts-pattern. A branch gets the arms that its pattern can match.

type __PreferredToInstalled = true;

// A pattern may ask for more than an arm promises, so only the members that they share can rule that out.
type Matching<T, Pattern> = T extends Partial<Pattern> ? T : never;
type Narrowed<T, Pattern> = [Matching<T, Pattern>] extends [never] ? T : Matching<T, Pattern>;

interface Match<T, Result> {
  with<A extends T = T, R = any>(a: A, run: (value: Narrowed<T, A>) => R): Match<T, Result | R>;
  with<A extends T = T, R = any>(a: A, test: (value: Narrowed<T, A>) => any, run: (value: Narrowed<T, A>) => R): Match<T, Result | R>;
  with<A extends T = T, B extends T = T, R = any>(a: A, b: B, run: (value: Narrowed<T, A | B>) => R): Match<T, Result | R>;
  with<A extends T = T, B extends T = T, C extends T = T, R = any>(a: A, b: B, c: C, run: (value: Narrowed<T, A | B | C>) => R): Match<T, Result | R>;
  with(...rest: any[]): Match<T, Result | any>;
  when<R>(test: (value: T) => any, run: (value: T) => R): Match<T, Result | R>;
  returnType<R>(): Match<T, R>;
  otherwise<R>(run: (value: T) => R): Result | R;
  exhaustive(): Result;
  run(): Result;
}

export function match<T>(value: T): Match<T, never>;
export const P: any;
export { P as Pattern };
