use super::FAMILY;
use super::grammar::Syntax;
use crate::syntax::unaccounted;

const SAMPLE: &str = r#"package a

import (
	named "b/c"
	. "d"
)

const First, Second Size = iota, Base << shift

type (
	Pair[K comparable, V ~int | Other] struct {
		Left, Right K `tag`
		*pkg.Embedded[V]
		Nested [Count]struct{ Deep chan<- map[K]func(x V, rest ...K) (err error) }
	}
	Walker interface { Base; Walk(to Place) Result; A | B }
	Same[T any] = Pair[T, int]
)

func (p *Pair[K, V]) Run(in <-chan K) (out V) {
again:
	for i := start; i < end; i++ { if x := next(); x { continue again } else { goto again } }
	for key, table[at] = range items[low:high:most] { defer done(rest...) }
	switch v := setUp(); w := v.(type) { case *A, B: use(w); default: }
	switch mode { case On, Off: fallthrough }
	select { case got, ok := <-in: out.n--; case sink <- value: go func() {}() }
	use(Pair[K, V]{Left: a}, []*A{{b, c}, 2: {D: e}}, map[A]B{{f}: g}, make([]A, size), new(pkg.B))
	return Convert[K, V](list[i](j), pkg.F[A](x), []byte(text), (*A)(&y), -z.(A).field)
}
"#;

#[test]
fn every_identifier_is_a_definition_or_a_reference() {
    let facts = (FAMILY.lower)("a.go", SAMPLE);
    assert_eq!(facts.problems, []);
    assert_eq!(unaccounted::<Syntax>(SAMPLE, &facts), [""; 0]);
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
        assert_eq!(unaccounted::<Syntax>(text, &(FAMILY.lower)("a.go", text)), [""; 0], "{text}");
    }
}

#[test]
fn deep_nesting_is_lowered() {
    let depth = 4_000;
    for value in ["(".repeat(depth) + "a" + &")".repeat(depth), "a".to_owned() + &".b().c + d".repeat(depth)]
    {
        let facts = (FAMILY.lower)("a.go", &format!("package p\nvar x = f({value})\n"));
        assert!(facts.references.iter().any(|it| &facts[it.name] == "a"));
    }
}
