// The members of Kotlin's basic types, which are Java's here. They come before any other extension.
package kotlin

fun Number.compareTo(other: Number): Int
fun <T : Number> T.unaryMinus(): T
fun <T : Number> T.unaryPlus(): T
fun <T : Number> T.inc(): T
fun <T : Number> T.dec(): T
fun <T : Number> T.inv(): T
fun Int.and(other: Int): Int
fun Int.or(other: Int): Int
fun Int.xor(other: Int): Int
fun Int.shl(bitCount: Int): Int
fun Int.shr(bitCount: Int): Int
fun Int.ushr(bitCount: Int): Int
fun Long.and(other: Long): Long
fun Long.or(other: Long): Long
fun Long.xor(other: Long): Long
fun Long.shl(bitCount: Int): Long
fun Long.shr(bitCount: Int): Long
fun Long.ushr(bitCount: Int): Long
fun Boolean.and(other: Boolean): Boolean
fun Boolean.or(other: Boolean): Boolean
fun Boolean.xor(other: Boolean): Boolean
fun Boolean.not(): Boolean
fun Int.rangeTo(other: Int): IntRange
fun Int.rangeTo(other: Long): LongRange
fun Long.rangeTo(other: Number): LongRange
fun Char.rangeTo(other: Char): CharRange
fun Int.rangeUntil(other: Int): IntRange
fun Long.rangeUntil(other: Number): LongRange
fun String.plus(other: Any?): String
fun CharSequence.get(index: Int): Char
val Array<*>.size: Int
fun <T> Array<T>.get(index: Int): T
fun <T> Array<T>.set(index: Int, value: T)
fun <T> List<T>.removeAt(index: Int): T
fun Number.toByte(): Byte
fun Number.toChar(): Char
fun Number.toDouble(): Double
fun Number.toFloat(): Float
fun Number.toInt(): Int
fun Number.toLong(): Long
fun Number.toShort(): Short
