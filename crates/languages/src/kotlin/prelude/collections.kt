package kotlin.collections

private typealias Source<T> = Iterable<T>
private typealias Many<T> = List<T>

typealias MutableIterable<T> = Iterable<T>
typealias Iterator<T> = java.util.Iterator<T>
typealias MutableIterator<T> = java.util.Iterator<T>
typealias ListIterator<T> = java.util.ListIterator<T>
typealias MutableListIterator<T> = java.util.ListIterator<T>
typealias Collection<T> = java.util.Collection<T>
typealias MutableCollection<T> = java.util.Collection<T>
typealias List<T> = java.util.List<T>
typealias MutableList<T> = java.util.List<T>
typealias Set<T> = java.util.Set<T>
typealias MutableSet<T> = java.util.Set<T>
typealias Map<K, V> = java.util.Map<K, V>
typealias MutableMap<K, V> = java.util.Map<K, V>
typealias ArrayList<T> = java.util.ArrayList<T>
typealias HashMap<K, V> = java.util.HashMap<K, V>
typealias HashSet<T> = java.util.HashSet<T>
typealias LinkedHashMap<K, V> = java.util.LinkedHashMap<K, V>
typealias LinkedHashSet<T> = java.util.LinkedHashSet<T>

abstract class AbstractCollection<T> : Collection<T>
abstract class AbstractList<T> : List<T>
abstract class AbstractMutableList<T> : List<T>
abstract class AbstractSet<T> : Set<T>
abstract class AbstractMutableSet<T> : Set<T>
abstract class AbstractMap<K, V> : Map<K, V>
abstract class AbstractMutableMap<K, V> : Map<K, V>
class ArrayDeque<T> : List<T>
data class IndexedValue<T>(val index: Int, val value: T)
interface Grouping<T, K> {
    fun eachCount(): Map<K, Int>
}

fun <T> List(size: Int, init: (Int) -> T): List<T>
fun <T> MutableList(size: Int, init: (Int) -> T): List<T>
fun <T> emptyList(): List<T>
fun <T> emptySet(): Set<T>
fun <K, V> emptyMap(): Map<K, V>
fun <T> listOf(vararg elements: T): List<T>
fun <T> listOfNotNull(vararg elements: T): List<T>
fun <T> mutableListOf(vararg elements: T): List<T>
fun <T> arrayListOf(vararg elements: T): ArrayList<T>
fun <T> setOf(vararg elements: T): Set<T>
fun <T> setOfNotNull(vararg elements: T): Set<T>
fun <T> mutableSetOf(vararg elements: T): Set<T>
fun <T> hashSetOf(vararg elements: T): HashSet<T>
fun <T> linkedSetOf(vararg elements: T): LinkedHashSet<T>
fun <T> sortedSetOf(vararg elements: T): java.util.TreeSet<T>
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> hashMapOf(vararg pairs: Pair<K, V>): HashMap<K, V>
fun <K, V> linkedMapOf(vararg pairs: Pair<K, V>): LinkedHashMap<K, V>
fun <K, V> sortedMapOf(vararg pairs: Pair<K, V>): java.util.SortedMap<K, V>
fun <T> buildList(capacity: Int = 0, builderAction: List<T>.() -> Unit): List<T>
fun <T> buildSet(capacity: Int = 0, builderAction: Set<T>.() -> Unit): Set<T>
fun <K, V> buildMap(capacity: Int = 0, builderAction: Map<K, V>.() -> Unit): Map<K, V>

val Collection<*>.indices: IntRange
val List<*>.lastIndex: Int
fun Collection<*>.isNotEmpty(): Boolean
fun Collection<*>.isNullOrEmpty(): Boolean
fun <T> Collection<T>.orEmpty(): Collection<T>
fun <T> List<T>.orEmpty(): List<T>
fun <T> Set<T>.orEmpty(): Set<T>
fun <C : Collection<*>> C.ifEmpty(defaultValue: () -> C): C
fun <T, C : Iterable<T>> C.onEach(action: (T) -> Unit): C
fun <T, C : Iterable<T>> C.onEachIndexed(action: (Int, T) -> Unit): C
fun <T> List<T>.asReversed(): List<T>
fun <T> List<T>.component1(): T
fun <T> List<T>.component2(): T
fun <T> List<T>.component3(): T
fun <T> List<T>.component4(): T
fun <T> List<T>.component5(): T
fun <T> List<T>.getOrNull(index: Int): T
fun <T> List<T>.getOrElse(index: Int, defaultValue: (Int) -> T): T
fun <T> List<T>.removeFirstOrNull(): T
fun <T> List<T>.removeLastOrNull(): T
fun <T> List<T>.binarySearch(fromIndex: Int = 0, toIndex: Int = 0, comparison: (T) -> Int): Int
fun <T> Iterable<T>.removeAll(predicate: (T) -> Boolean): Boolean
fun <T> Iterable<T>.retainAll(predicate: (T) -> Boolean): Boolean
fun <T> Collection<T>.addAll(elements: Any): Boolean
fun <T> Collection<T>.plusAssign(element: T)
fun <T> Collection<T>.minusAssign(element: T)
fun <T> Iterable<T>.plus(element: T): List<T>
fun <T> Iterable<T>.plus(elements: Iterable<T>): List<T>
fun <T> Iterable<T>.plus(elements: Array<T>): List<T>
fun <T> Iterable<T>.minus(elements: Any?): List<T>
fun <T> Set<T>.plus(element: T): Set<T>
fun <T> Set<T>.plus(elements: Iterable<T>): Set<T>
fun <T> Set<T>.minus(elements: Any?): Set<T>
fun Collection<Byte>.toByteArray(): ByteArray
fun Collection<Int>.toIntArray(): IntArray
fun Collection<Long>.toLongArray(): LongArray
fun <T> Iterator<T>.iterator(): Iterator<T>
fun <T> Iterator<T>.forEach(operation: (T) -> Unit)
fun <T> java.util.Enumeration<T>.iterator(): Iterator<T>
fun <T> java.util.Enumeration<T>.toList(): List<T>

fun <K, V> Map.Entry<K, V>.component1(): K
fun <K, V> Map.Entry<K, V>.component2(): V
fun <K, V> Map.Entry<K, V>.toPair(): Pair<K, V>
fun <K, V> Map<K, V>.iterator(): Iterator<Map.Entry<K, V>>
fun <K, V> Map<K, V>.contains(key: K): Boolean
fun <K, V> Map<K, V>.set(key: K, value: V)
fun <K, V> Map<K, V>.getValue(key: K): V
fun <K, V> Map<K, V>.getValue(owner: Any?, property: Any?): V
fun <K, V> Map<K, V>.getOrElse(key: K, defaultValue: () -> V): V
fun <K, V> Map<K, V>.getOrPut(key: K, defaultValue: () -> V): V
fun Map<*, *>.isNotEmpty(): Boolean
fun Map<*, *>.isNullOrEmpty(): Boolean
fun <K, V> Map<K, V>.orEmpty(): Map<K, V>
fun <K, V> Map<K, V>.plus(entries: Any): Map<K, V>
fun <K, V> Map<K, V>.minus(keys: Any?): Map<K, V>
fun <K, V> Map<K, V>.plusAssign(entries: Any)
fun <K, V> Map<K, V>.minusAssign(keys: Any?)
fun <K, V> Map<K, V>.withDefault(defaultValue: (K) -> V): Map<K, V>
fun <K, V> Map<K, V>.all(predicate: (Map.Entry<K, V>) -> Boolean): Boolean
fun <K, V> Map<K, V>.any(predicate: (Map.Entry<K, V>) -> Boolean = {}): Boolean
fun <K, V> Map<K, V>.none(predicate: (Map.Entry<K, V>) -> Boolean = {}): Boolean
fun <K, V> Map<K, V>.count(predicate: (Map.Entry<K, V>) -> Boolean = {}): Int
fun <K, V> Map<K, V>.forEach(action: (Map.Entry<K, V>) -> Unit)
fun <K, V> Map<K, V>.onEach(action: (Map.Entry<K, V>) -> Unit): Map<K, V>
fun <K, V> Map<K, V>.filter(predicate: (Map.Entry<K, V>) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterNot(predicate: (Map.Entry<K, V>) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterKeys(predicate: (K) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterValues(predicate: (V) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.maxByOrNull(selector: (Map.Entry<K, V>) -> Any?): Map.Entry<K, V>
fun <K, V> Map<K, V>.minByOrNull(selector: (Map.Entry<K, V>) -> Any?): Map.Entry<K, V>
fun <K, V, R> Map<K, V>.map(transform: (Map.Entry<K, V>) -> R): List<R>
fun <K, V, R> Map<K, V>.mapNotNull(transform: (Map.Entry<K, V>) -> R): List<R>
fun <K, V, R> Map<K, V>.flatMap(transform: (Map.Entry<K, V>) -> Iterable<R>): List<R>
fun <K, V, R> Map<K, V>.mapKeys(transform: (Map.Entry<K, V>) -> R): Map<R, V>
fun <K, V, R> Map<K, V>.mapValues(transform: (Map.Entry<K, V>) -> R): Map<K, R>
fun <K, V> Map<K, V>.asIterable(): Iterable<Map.Entry<K, V>>
fun <K, V> Map<K, V>.asSequence(): Sequence<Map.Entry<K, V>>
fun <K, V> Map<K, V>.toList(): List<Pair<K, V>>
fun <K, V> Map<K, V>.toMap(): Map<K, V>
fun <K, V> Map<K, V>.toMutableMap(): Map<K, V>
fun <K, V> Map<K, V>.toSortedMap(comparator: Comparator<K>? = null): java.util.SortedMap<K, V>
