use crowfly_facts::Flags;

use super::FAMILY;
use super::syntax::{Syntax, Tree};

const SAMPLE: &str = r#"
@file:JvmName("Shop")
package a.b

import a.C.*
import a.C.D as E

typealias Handler<T> = suspend context(Log) @Marked T.(code: Int, List<out T>?) -> Unit

@Tag(names = ["x", C.Y], inner = Other(Z))
sealed class Outer<in T : A, out U> @Inject private constructor(val id: T & Any, vararg rest: U = none) :
    a.Base<T>.Part(rest), I by delegate where U : B {
    companion object Factory : Maker { const val LIMIT = 0x1F }
    enum class Mode(val on: Boolean) { @Old ON(yes) { override fun run() {} }, OFF(no); open fun run() {} }
    fun interface Step { fun take() }
    var total: Long = start
        @JvmName("sum") get() = field + extra
        private set(value) { field = value }
    val items: List<T>
        field = mutableListOf<T>()
    val <V> Box<V>?.`odd name` by lazy { this@Outer.id }
    constructor(badge: @Composable (() -> Unit)?, body: @Composable () -> Unit) : this(badge, *body)
    init { check(id !is Nothing && id !in 1..<limit) { "bad $id: ${id.name} \$no" } }

    context(log: Log)
    suspend inline fun <reified R> Map<T, R>.run(block: R.() -> Unit): R? where R : C {
        again@ for ((key, _) in this) if (key < low || high > key) continue@again else break
        do { val next = step() } while (next != null)
        val size = when (val mode = pick<R>()) {
            ON, OFF -> low
            is A if mode.big -> { high }
            !in range -> return@run null
            else -> throw Failure($$"""$${cause} $plain""")
        }
        try { counts[at] += -step shl shift++ } catch (caught: A) { } finally { end!!.close() }
        use(Outer<*, *>::make, ::top, a.B::class.java, super<I>.run(), made as? D ?: object : D(1.5e-3f) {})
        use({ it }, fun(x: A) = x) inner@{ (p, q): Pair<A, B>, r ->
            p
                ?.next
        }
    }
}
"#;

/// The words that are neither defined nor referred to.
fn unaccounted(text: &str) -> Vec<&str> {
    let (facts, tree) = ((FAMILY.lower)("Outer.kt", text), Tree::parse(text, false));
    let defined =
        facts.definitions().filter(|(_, it)| !it.flags.contains(Flags::UNSPELLED)).map(|(_, it)| it.offset);
    let known = Vec::from_iter(defined.chain(facts.references.iter().map(|it| it.offset)));
    let words = tree.nodes().filter(|it| it.kind() == Syntax::Word && !known.contains(&it.start()));
    words.map(|it| &text[it.span().range()]).collect()
}

#[test]
fn every_identifier_is_a_definition_or_a_reference() {
    assert_eq!((FAMILY.lower)("Outer.kt", SAMPLE).problems, []);
    assert_eq!(unaccounted(SAMPLE), [""; 0]);
}

#[test]
fn preludes_parse() {
    for (path, text) in FAMILY.preludes {
        assert_eq!((FAMILY.lower)(path, text).problems, [], "{path}");
    }
}

#[test]
fn a_file_cut_anywhere_loses_no_identifier() {
    let losing = (0..SAMPLE.len()).map(|end| &SAMPLE[..end]).filter(|it| !unaccounted(it).is_empty());
    assert_eq!(Vec::from_iter(losing.filter_map(|it| it.lines().last())), [""; 0]);
}

#[test]
fn the_damage_of_an_error_stays_local() {
    for broken in ["g(1, ", "if (x) {", "val = \"open", "x.", ") ] else"] {
        let text =
            format!("class A {{\n    fun f() {{\n        {broken}\n    }}\n\n    fun after() {{}}\n}}\n");
        let facts = (FAMILY.lower)("A.kt", &text);
        assert_eq!(facts.problems.len(), 1, "{broken}");
        assert_eq!(facts.member_of(facts.named("after")[0]), facts.named("A").first().copied(), "{broken}");
    }
}

#[test]
fn deep_nesting_is_lowered() {
    let depth = 2_000;
    for (open, close) in
        [("(", ")"), ("run { ", "}"), ("\"${", "}\""), ("", ".b().c + d"), ("if (b) c else ", "")]
    {
        let text = format!("val x = f({}a{})", open.repeat(depth), close.repeat(depth));
        let facts = (FAMILY.lower)("A.kt", &text);
        assert_eq!(facts.problems, []);
        assert!(facts.references.iter().any(|it| &facts[it.name] == "a"));
    }
}
