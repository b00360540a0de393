package kotlin

private typealias Source<T> = Array<T>
private typealias Many<T> = List<T>

typealias Array<T> = `$Array`<T>
typealias BooleanArray = Array<Boolean>
typealias ByteArray = Array<Byte>
typealias CharArray = Array<Char>
typealias DoubleArray = Array<Double>
typealias FloatArray = Array<Float>
typealias IntArray = Array<Int>
typealias LongArray = Array<Long>
typealias ShortArray = Array<Short>

fun <T> Array(size: Int, init: (Int) -> T): Array<T>
fun <T> arrayOf(vararg elements: T): Array<T>
fun <T> arrayOfNulls(size: Int): Array<T>
fun <T> emptyArray(): Array<T>
fun booleanArrayOf(vararg elements: Boolean): BooleanArray
fun byteArrayOf(vararg elements: Byte): ByteArray
fun charArrayOf(vararg elements: Char): CharArray
fun doubleArrayOf(vararg elements: Double): DoubleArray
fun floatArrayOf(vararg elements: Float): FloatArray
fun intArrayOf(vararg elements: Int): IntArray
fun longArrayOf(vararg elements: Long): LongArray

val Array<*>.lastIndex: Int
val Array<*>.indices: IntRange
fun <T> Array<T>.getOrNull(index: Int): T
fun <T> Array<T>.getOrElse(index: Int, defaultValue: (Int) -> T): T
fun <T> Array<T>.component1(): T
fun <T> Array<T>.component2(): T
fun <T> Array<T>.component3(): T
fun <T> Array<T>.component4(): T
fun <T> Array<T>.asList(): List<T>
fun <T> Array<T>.copyOf(newSize: Int = 0): Array<T>
fun <T> Array<T>.copyOfRange(fromIndex: Int, toIndex: Int): Array<T>
fun <T> Array<T>.sliceArray(indices: Any): Array<T>
fun <T> Array<T>.onEach(action: (T) -> Unit): Array<T>
fun <T> Array<T>.orEmpty(): Array<T>
fun <T> Array<T>.plus(elements: Any?): Array<T>
fun Array<*>.isEmpty(): Boolean
fun Array<*>.isNotEmpty(): Boolean
fun Array<*>.contentEquals(other: Any?): Boolean
fun Array<*>.contentToString(): String
