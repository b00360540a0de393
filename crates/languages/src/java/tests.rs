use super::FAMILY;
use super::grammar::Syntax;
use crate::syntax::unaccounted;

const SAMPLE: &str = r#"
@Marked package a.b;
import static a.C.*;
import a.C.D;

@Tag(names = {"x", C.Y}, inner = @Other(Z))
public sealed class Outer<@Marked T extends A & B<? super T>> extends a.Base<T>.Part implements I permits Sub {
    @interface Tag { String[] names() default {FIRST}; int LIMIT = MAX; }
    enum Mode implements I { ON(ARG) { void run() {} }, OFF; static { setUp(); } }
    record Pair<X>(@Marked X left, int... rest) { Pair { check(left); } }
    int @Marked [] counts = {one, two}, grid[] = new int[rows][];

    <U> Outer(@Marked Outer<T> this, final U... more) throws @Marked Failure { outer.<U>super(more); }

    void run(Object thing) {
        again: for (int i = start, j; i < end; i++, j--) { if (done) continue again; else break again; }
        for (Item item : items) synchronized (lock) { assert ready : reason; }
        try (Stream in = open(); kept; this.other) { throw failure; } catch (A | B caught) {} finally { end(); }
        do { counts[at] += -step << shift; } while (!(thing instanceof final Pair<?> pair) && more);
        Object made = thing instanceof Pair(Pair(A a, B b), C c) ? (A & B) x : outer.new <T> Inner<T>(y) {};
        int size = switch (mode) { case ON, OFF -> low; case A a when a.big -> { yield high; } default -> throw no; };
        use(Outer::<T>make, a.B::new, int[]::new, super::run, I.super::run, Outer.this.counts, a.B[].class);
        use(x -> x, (p, q) -> { return p; }, (final A a, B... b) -> a, this.<T>get().next);
    }
}
"#;

const MODULE: &str =
    "@Marked module a.b { requires c.d; exports a.b to e; uses a.S; provides a.S with a.T; }";

#[test]
fn every_identifier_is_a_definition_or_a_reference() {
    for text in [SAMPLE, MODULE] {
        let facts = (FAMILY.lower)("Outer.java", text);
        assert_eq!(facts.problems, []);
        assert_eq!(unaccounted::<Syntax>(text, &facts), [""; 0]);
    }
}

#[test]
fn preludes_parse() {
    for (path, text) in FAMILY.preludes {
        assert_eq!((FAMILY.lower)(path, text).problems, [], "{path}");
    }
}

#[test]
fn a_file_cut_anywhere_loses_no_identifier() {
    for end in 0..SAMPLE.len() {
        let text = &SAMPLE[..end];
        assert_eq!(unaccounted::<Syntax>(text, &(FAMILY.lower)("Outer.java", text)), [""; 0], "{text}");
    }
}

#[test]
fn deep_nesting_is_lowered() {
    let depth = 4_000;
    for value in ["(".repeat(depth) + "a" + &")".repeat(depth), "a".to_owned() + &".b().c + d".repeat(depth)]
    {
        let facts = (FAMILY.lower)("A.java", &format!("class A {{ int x = f({value}); }}"));
        assert!(facts.references.iter().any(|it| &facts[it.name] == "a"));
    }
}
