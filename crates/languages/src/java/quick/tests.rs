//! Whatever the quick parser takes, tree-sitter takes too, and gives the same tree for.

use std::path::PathBuf;
use std::{env, fs};

use crowfly_facts::Builder;

use super::{parse, tokens};
use crate::java::grammar::Tree;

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

/// None if the quick parser leaves the text to tree-sitter.
fn difference(text: &str) -> Option<Option<String>> {
    let (quick, mut builder) = (parse(text, &mut Builder::default())?, Builder::default());
    let difference = quick.difference(&Tree::parse(text, &mut builder).unwrap());
    Some(difference.or_else(|| builder.facts().problems.first().map(|it| format!("{it:?}"))))
}

#[test]
fn everyday_syntax_gives_the_same_tree() {
    assert_eq!(difference(SAMPLE), Some(None));
}

#[test]
fn a_text_that_lacks_or_repeats_a_token_is_left_alone_or_gives_the_same_tree() {
    let mut differences = Vec::new();
    for token in tokens::of(SAMPLE).unwrap().0 {
        let (before, after) = (&SAMPLE[..token.start as usize], &SAMPLE[token.end() as usize..]);
        for text in [format!("{before} {after}"), format!("{before}{0} {0}{after}", token.text)] {
            differences.extend(difference(&text).flatten());
        }
    }
    assert_eq!(differences, [""; 0]);
}

#[test]
#[ignore = "it reads the Java files under the folder in JAVA_SOURCES"]
fn a_whole_project_gives_the_same_trees() {
    let mut pending = vec![PathBuf::from(env::var_os("JAVA_SOURCES").unwrap())];
    let (mut same, mut left, mut differences) = (0, 0, Vec::new());
    while let Some(path) = pending.pop() {
        pending.extend(fs::read_dir(&path).into_iter().flatten().map(|it| it.unwrap().path()));
        if let Some(text) =
            path.extension().filter(|&it| it == "java").and_then(|_| fs::read_to_string(&path).ok())
        {
            match difference(&text.replace("\r\n", "\n")) {
                None => left += 1,
                Some(None) => same += 1,
                Some(Some(difference)) => differences.push(format!("{}: {difference}", path.display())),
            }
        }
    }
    println!("{same} files give the same tree, and {left} are left to tree-sitter");
    assert!(same > 0 && differences.is_empty(), "{}", differences.join("\n"));
}
