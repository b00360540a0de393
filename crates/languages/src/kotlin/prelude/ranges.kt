package kotlin.ranges

interface ClosedRange<T> {
    val start: T
    val endInclusive: T
    fun contains(value: T): Boolean
    fun isEmpty(): Boolean
}

open class IntProgression : Iterable<Int> { val first: Int; val last: Int; val step: Int }
open class LongProgression : Iterable<Long> { val first: Long; val last: Long; val step: Long }
open class CharProgression : Iterable<Char> { val first: Char; val last: Char }
class IntRange : IntProgression(), ClosedRange<Int>
class LongRange : LongProgression(), ClosedRange<Long>
class CharRange : CharProgression(), ClosedRange<Char>

fun <T : Comparable<T>> T.rangeTo(that: T): ClosedRange<T>
fun Int.until(to: Int): IntRange
fun Int.until(to: Long): LongRange
fun Long.until(to: Number): LongRange
fun Int.downTo(to: Int): IntProgression
fun Long.downTo(to: Number): LongProgression
fun IntProgression.step(step: Int): IntProgression
fun LongProgression.step(step: Long): LongProgression
fun <T : Comparable<T>> T.coerceAtLeast(minimumValue: Any): T
fun <T : Comparable<T>> T.coerceAtMost(maximumValue: Any): T
fun <T : Comparable<T>> T.coerceIn(vararg any: Any?): T
