package kotlin.sequences

private typealias Source<T> = Sequence<T>
private typealias Many<T> = Sequence<T>

fun interface Sequence<T> {
    fun iterator(): Iterator<T>
}

abstract class SequenceScope<T> {
    fun yield(value: T)
    fun yieldAll(values: Any)
}

fun <T> emptySequence(): Sequence<T>
fun <T> sequenceOf(vararg elements: T): Sequence<T>
fun <T> sequence(block: SequenceScope<T>.() -> Unit): Sequence<T>
fun <T> iterator(block: SequenceScope<T>.() -> Unit): Iterator<T>
fun <T> generateSequence(nextFunction: () -> T): Sequence<T>
fun <T> generateSequence(seed: T, nextFunction: (T) -> T): Sequence<T>
fun <T> Iterator<T>.asSequence(): Sequence<T>
fun <T> java.util.Enumeration<T>.asSequence(): Sequence<T>
fun <T> Sequence<T>.onEach(action: (T) -> Unit): Sequence<T>
fun <T> Sequence<T>.orEmpty(): Sequence<T>
fun <T> Sequence<T>.plus(element: T): Sequence<T>
fun <T> Sequence<T>.plus(elements: Iterable<T>): Sequence<T>
fun <T> Sequence<T>.plus(elements: Sequence<T>): Sequence<T>
fun <T> Sequence<T>.minus(elements: Any?): Sequence<T>
fun <T> Sequence<Sequence<T>>.flatten(): Sequence<T>
