//! The quick parser against tree-sitter.

use super::{parse, tokens};
use crate::quick::comparing;

const SAMPLE: &str = r#"/* A header. */
@Deprecated package shop.core;
import java.util.*;
import static java.lang.Math.max;
/** Doc. */
@Table(name = "a", indexes = {@Index("b"), }) @a.B({1, 2}) @C()
public abstract sealed class Cart<T extends Comparable<T> & Cloneable, @A U> extends Base<T> implements A, B.C permits D {
    private static final int[][] GRID = {{1, 0x1F, 017}, {}}, MORE[] = null;
    Map<String, List<? extends @A Number>> rows = new HashMap<>();
    static { count = 1_000L + 0b11 - 1.5e-3f * .5 % 'a'; }
    { this.name = "a\n\"\u00e9" + """
        text "quoted" \
        """; }
    protected <V> Cart(final V first, @A String @B... rest) throws E, F { super(first); int x; }
    Cart() { this(1); }
    synchronized @A int @B [] total(int[] a, long b[])[] throws E {
        outer: for (int i = 0, j = 1; i < j && j >= 0 || !done; i++, --j) { if (i > 1) continue outer; else break; }
        for (final var row : rows.values()) while (row != null) ;
        for (;;) do { x >>>= y >> 2 << 1 >>> 3; } while (x <= 1 ^ y == 2 | z & ~1);
        try (var in = open(); out; this.log) { throw new E(); } catch (final E | F e) { } finally { return; }
        try { assert a : "b"; } catch (E e) { synchronized (this) { list[0][1] += (int) -x + (a) - b; } }
        switch (kind) { case A: case 1, -2: run(); break; default: yield 3; }
        Object o = switch (shape) { case Circle c when c.r > 1 -> 1; case B -> { yield 2; } default -> throw e; };
        Runnable r = (Runnable & Serializable) () -> { }, s = x -> y -> x, t = (a, b) -> a, u = (int a) -> a;
        call(Cart::new, int[]::new, List<String>::size, this::run, super::run, a.b::c, int.class, a.B[].class);
        Cart.this.<T>run(Cart.super.run(), super.size, a.new Inner() { void f() { } }, new int[1][], new a.B[] {b});
        boolean is = o instanceof final String text && o instanceof List<?> ? a < b : (List<T>) c > d;
        class Local { } final record Pair<A>(A a, int... b) implements C { Pair { } }
        return (a.b.C) (x = y).z;
    }
    enum Kind implements A { @B ONE(1) { }, TWO, ; Kind() { } }
    interface Sink extends A, B { int SIZE = 1; default void put() { } <T> @A T take(); }
    @interface Mark { String[] value() default {"a"}; int LIMIT = 1; }
    ; // The end.
}
"#;

#[test]
fn everyday_syntax_gives_the_same_tree() {
    assert_eq!(comparing::difference(parse, SAMPLE), Some(None));
}

#[test]
fn a_text_that_lacks_or_repeats_a_token_is_left_alone_or_gives_the_same_tree() {
    assert_eq!(comparing::when_garbled(parse, &tokens::of(SAMPLE).unwrap()), [""; 0]);
}

#[test]
#[ignore = "it reads the Java files under the folder in SOURCES"]
fn a_whole_project_gives_the_same_trees() {
    comparing::assert_same_in_project(parse, "java");
}
