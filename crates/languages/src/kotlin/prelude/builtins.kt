// The stubs of this folder keep what decides the type of an expression: supertypes, generics, and parameters
// that take lambdas. `vararg any: Any?` stands for all overloads that share a return type.
package kotlin

typealias Any = java.lang.Object
typealias Boolean = boolean
typealias Byte = byte
typealias Char = char
typealias Double = double
typealias Float = float
typealias Int = int
typealias Long = long
typealias Short = short
typealias Comparator<T> = java.util.Comparator<T>
typealias NoSuchElementException = java.util.NoSuchElementException
typealias ConcurrentModificationException = java.util.ConcurrentModificationException

object Unit
class Nothing
interface Annotation

// What `Order::class` is. `KClass` is another name for it.
interface `$Class`<T> {
    val simpleName: String
    val qualifiedName: String
    val objectInstance: T
    val java: Class<T>
    val javaObjectType: Class<T>
    val sealedSubclasses: List<`$Class`<T>>
    fun isInstance(value: Any?): Boolean
}
val <T> T.javaClass: Class<T>
val <T> Class<T>.kotlin: `$Class`<T>

fun <R> run(block: () -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.also(block: (T) -> Unit): T
fun <T, R> T.let(block: (T) -> R): R
fun <T> T.takeIf(predicate: (T) -> Boolean): T
fun <T> T.takeUnless(predicate: (T) -> Boolean): T
fun <T, R> T.use(block: (T) -> R): R
fun <R> synchronized(lock: Any, block: () -> R): R
fun <R> suspend(block: () -> R): () -> R
fun repeat(times: Int, action: (Int) -> Unit)

fun TODO(reason: String = ""): Nothing
fun error(message: Any): Nothing
fun assert(value: Boolean, lazyMessage: () -> Any = {})
fun check(value: Boolean, lazyMessage: () -> Any = {})
fun require(value: Boolean, lazyMessage: () -> Any = {})
fun <T> checkNotNull(value: T, lazyMessage: () -> Any = {}): T
fun <T> requireNotNull(value: T, lazyMessage: () -> Any = {}): T
fun <T> enumValues(): Array<T>
fun <T> enumValueOf(name: String): T

// A delegate without a `provideDelegate` is its own.
fun <T> T.provideDelegate(owner: Any?, property: Any?): T

interface Lazy<T> {
    val value: T
    fun isInitialized(): Boolean
}
fun <T> Lazy<T>.getValue(owner: Any?, property: Any?): T
fun <T> lazy(mode: Any? = null, initializer: () -> T): Lazy<T>
fun <T> lazyOf(value: T): Lazy<T>

data class Pair<A, B>(val first: A, val second: B)
data class Triple<A, B, C>(val first: A, val second: B, val third: C)
infix fun <A, B> A.to(that: B): Pair<A, B>
fun <T> Pair<T, T>.toList(): List<T>

class Result<T> {
    val isSuccess: Boolean
    val isFailure: Boolean
    fun getOrNull(): T
    fun exceptionOrNull(): Throwable
    companion object {
        fun <T> success(value: T): Result<T>
        fun failure(exception: Throwable): Result<Nothing>
    }
}
fun <R> runCatching(block: () -> R): Result<R>
fun <T, R> T.runCatching(block: T.() -> R): Result<R>
fun <T> Result<T>.getOrThrow(): T
fun <T> Result<T>.getOrDefault(defaultValue: T): T
fun <T> Result<T>.getOrElse(onFailure: (Throwable) -> T): T
fun <T, R> Result<T>.fold(onSuccess: (T) -> R, onFailure: (Throwable) -> R): R
fun <T, R> Result<T>.map(transform: (T) -> R): Result<R>
fun <T, R> Result<T>.mapCatching(transform: (T) -> R): Result<R>
fun <T> Result<T>.recover(transform: (Throwable) -> T): Result<T>
fun <T> Result<T>.recoverCatching(transform: (Throwable) -> T): Result<T>
fun <T> Result<T>.onFailure(action: (Throwable) -> Unit): Result<T>
fun <T> Result<T>.onSuccess(action: (T) -> Unit): Result<T>
fun Throwable.stackTraceToString(): String
val Throwable.suppressedExceptions: List<Throwable>

// Whichever type of a library's has one of these, it gives what its name says.
fun Any.hashCode(): Int
fun Any.toString(): String
fun Any.toByte(): Byte
fun Any.toChar(): Char
fun Any.toDouble(): Double
fun Any.toFloat(): Float
fun Any.toInt(): Int
fun Any.toLong(): Long
fun Any.toShort(): Short

fun Number.toString(radix: Int): String
fun <T : Number> T.mod(other: T): T
fun <T : Number> T.floorDiv(other: T): T
val Char.code: Int

fun <T> compareBy(vararg selectors: (T) -> Any?): Comparator<T>
fun <T, K> compareBy(comparator: Comparator<K>, selector: (T) -> K): Comparator<T>
fun <T> compareByDescending(selector: (T) -> Any?): Comparator<T>
fun <T> compareValuesBy(a: T, b: T, vararg selectors: (T) -> Any?): Int
fun <T> Comparator<T>.then(comparator: Comparator<T>): Comparator<T>
fun <T> Comparator<T>.thenBy(selector: (T) -> Any?): Comparator<T>
fun <T> Comparator<T>.thenByDescending(selector: (T) -> Any?): Comparator<T>
fun <T> maxOf(a: T, vararg other: T): T
fun <T> minOf(a: T, vararg other: T): T
interface EnumEntries<E> : List<E>
