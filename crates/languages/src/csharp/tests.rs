use super::FAMILY;
use super::grammar::Syntax;
use crate::syntax::unaccounted;

const SAMPLE: &str = r#"
global using static A.B;
using Pair = (int Left, C Right);
using Short = global::A.LongAttribute;
[assembly: Tag(one, Name = two, named: three)]
await using var app = Build(args, out var extra);
namespace A.B {
    [Tag] public partial record Item<[Tag] T>([property: Tag] T Part, int Count = Max) : Base(Part), I where T : I, new();
    enum Mode : byte { [Tag] On = First, Off }
    delegate R Maker<in T, out R>(T from, params C[] rest);
    static class E { extension<T>(List<T> list) { int Size => list.Count; void Fill(T item) {} } }
    class Shop(C seed) : Base(seed) {
        event Handler Opened, Closed; event Handler Sold { add { Keep(value); } remove => Drop(value); }
        int I.this[int at] => items[at..^end]; C Owner { get; init; } = seed;
        static Shop operator +(Shop a, Shop b) => a; static implicit operator C(Shop shop) => new(shop) { Size = 1 };
        Shop() : this(default(C)) {} ~Shop() {}
        async Task<C> Run<U>(U? thing) {
            again: foreach (var (key, (low, high)) in pairs) { if (done) goto again; }
            (var first, second) = (left: one, two); int Local(int n) => n * step;
            try { lock (gate) yield return thing?.Next?[at].Last(); } catch (Failure e) when (e.Fatal) { throw; }
            switch (thing) { case C { Size: > Min, Owner.Name: var name } c when c.Big: case Mode.On: goto case Zero; }
            var made = thing switch { (A a, _) or [var head, .. var tail] => x as C, not null => new { a.Id, Name = b }, _ => y };
            Use(x => x, (p, q) => { return p; }, delegate (C c) { }, [item, .. more], made with { Size = big }, $"{a,width:x}");
            new Map<K, V> { [key] = { Size = 1 }, { k, v } }; Use(new C[rows] { one }, new[] { two }, nameof(Shop.Run), typeof(Map<,>));
            return from o in orders join C c in all on o.Id equals c.Id into g let n = g.Size where n > 0
                orderby n descending group o by n into h select h.Key;
        }
    }
}
"#;

#[test]
fn every_identifier_is_a_definition_or_a_reference() {
    let facts = (FAMILY.lower)("Shop.cs", SAMPLE);
    assert_eq!(facts.problems, []);
    assert_eq!(unaccounted::<Syntax>(SAMPLE, &facts), [""; 0]);
}

#[test]
fn preludes_parse() {
    for (path, text) in FAMILY.preludes {
        let problems = (FAMILY.lower)(path, text).problems;
        assert_eq!(problems.first().and_then(|it| text[it.offset as usize..].lines().next()), None, "{path}");
    }
}

#[test]
fn deep_nesting_is_lowered() {
    let depth = 3_000;
    for value in ["(".repeat(depth) + "a" + &")".repeat(depth), "a".to_owned() + &".b()?.c + d".repeat(depth)]
    {
        let text = format!(
            "{}class A {{ int x = f({value}); }}\n{}",
            "#if A\n".repeat(depth),
            "#endif\n".repeat(depth)
        );
        let facts = (FAMILY.lower)("A.cs", &text);
        assert!(facts.references.iter().any(|it| &facts[it.name] == "a"));
    }
}
