
// `Source` is what these work on, and `Many` what they give.
fun <T> Source<T>.all(predicate: (T) -> Boolean): Boolean
fun <T> Source<T>.any(predicate: (T) -> Boolean = {}): Boolean
fun <T> Source<T>.none(predicate: (T) -> Boolean = {}): Boolean
fun <T> Source<T>.count(predicate: (T) -> Boolean = {}): Int
fun <T> Source<T>.contains(element: T): Boolean
fun <T> Source<T>.indexOf(element: T): Int
fun <T> Source<T>.indexOfFirst(predicate: (T) -> Boolean): Int
fun <T> Source<T>.indexOfLast(predicate: (T) -> Boolean): Int
fun <T> Source<T>.forEach(action: (T) -> Unit)
fun <T> Source<T>.forEachIndexed(action: (Int, T) -> Unit)

fun <T> Source<T>.elementAt(index: Int): T
fun <T> Source<T>.elementAtOrNull(index: Int): T
fun <T> Source<T>.find(predicate: (T) -> Boolean): T
fun <T> Source<T>.findLast(predicate: (T) -> Boolean): T
fun <T> Source<T>.first(predicate: (T) -> Boolean = {}): T
fun <T> Source<T>.firstOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Source<T>.last(predicate: (T) -> Boolean = {}): T
fun <T> Source<T>.lastOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Source<T>.single(predicate: (T) -> Boolean = {}): T
fun <T> Source<T>.singleOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Source<T>.random(random: Any? = null): T
fun <T> Source<T>.randomOrNull(random: Any? = null): T
fun <T> Source<T>.max(): T
fun <T> Source<T>.min(): T
fun <T> Source<T>.maxOrNull(): T
fun <T> Source<T>.minOrNull(): T
fun <T> Source<T>.maxBy(selector: (T) -> Any?): T
fun <T> Source<T>.minBy(selector: (T) -> Any?): T
fun <T> Source<T>.maxByOrNull(selector: (T) -> Any?): T
fun <T> Source<T>.minByOrNull(selector: (T) -> Any?): T
fun <T> Source<T>.maxWith(comparator: Comparator<T>): T
fun <T> Source<T>.minWith(comparator: Comparator<T>): T
fun <T> Source<T>.maxWithOrNull(comparator: Comparator<T>): T
fun <T> Source<T>.minWithOrNull(comparator: Comparator<T>): T
fun <T> Source<T>.sum(): T
fun <T> Source<T>.reduce(operation: (T, T) -> T): T
fun <T> Source<T>.reduceOrNull(operation: (T, T) -> T): T
fun <T> Source<T>.sumBy(selector: (T) -> Int): Int
fun <T, R> Source<T>.sumOf(selector: (T) -> R): R
fun <T, R> Source<T>.maxOf(selector: (T) -> R): R
fun <T, R> Source<T>.minOf(selector: (T) -> R): R
fun <T, R> Source<T>.maxOfOrNull(selector: (T) -> R): R
fun <T, R> Source<T>.minOfOrNull(selector: (T) -> R): R
fun <T, R> Source<T>.firstNotNullOf(transform: (T) -> R): R
fun <T, R> Source<T>.firstNotNullOfOrNull(transform: (T) -> R): R
fun <T, R> Source<T>.fold(initial: R, operation: (R, T) -> R): R
fun <T, R> Source<T>.foldIndexed(initial: R, operation: (Int, R, T) -> R): R
fun <T, R> Source<T>.foldRight(initial: R, operation: (T, R) -> R): R

fun <T> Source<T>.distinct(): Many<T>
fun <T> Source<T>.distinctBy(selector: (T) -> Any?): Many<T>
fun <T> Source<T>.drop(n: Int): Many<T>
fun <T> Source<T>.dropLast(n: Int): Many<T>
fun <T> Source<T>.dropWhile(predicate: (T) -> Boolean): Many<T>
fun <T> Source<T>.dropLastWhile(predicate: (T) -> Boolean): Many<T>
fun <T> Source<T>.take(n: Int): Many<T>
fun <T> Source<T>.takeLast(n: Int): Many<T>
fun <T> Source<T>.takeWhile(predicate: (T) -> Boolean): Many<T>
fun <T> Source<T>.takeLastWhile(predicate: (T) -> Boolean): Many<T>
fun <T> Source<T>.slice(indices: Any): Many<T>
fun <T> Source<T>.filter(predicate: (T) -> Boolean): Many<T>
fun <T> Source<T>.filterIndexed(predicate: (Int, T) -> Boolean): Many<T>
fun <T> Source<T>.filterNot(predicate: (T) -> Boolean): Many<T>
fun <T> Source<T>.filterNotNull(): Many<T>
fun <R> Source<*>.filterIsInstance(): Many<R>
fun <R> Source<*>.filterIsInstance(klass: Class<R>): Many<R>
fun <T> Source<T>.reversed(): Many<T>
fun <T> Source<T>.shuffled(random: Any? = null): Many<T>
fun <T> Source<T>.sorted(): Many<T>
fun <T> Source<T>.sortedDescending(): Many<T>
fun <T> Source<T>.sortedBy(selector: (T) -> Any?): Many<T>
fun <T> Source<T>.sortedByDescending(selector: (T) -> Any?): Many<T>
fun <T> Source<T>.sortedWith(comparator: Comparator<T>): Many<T>
fun <T> Source<T>.sortBy(selector: (T) -> Any?)
fun <T> Source<T>.sortByDescending(selector: (T) -> Any?)
fun <T> Source<T>.sortWith(comparator: Comparator<T>)
fun <T> Source<T>.withIndex(): Many<IndexedValue<T>>
fun <T> Source<T>.chunked(size: Int): Many<List<T>>
fun <T> Source<T>.windowed(size: Int, step: Int = 1, partialWindows: Boolean = false): Many<List<T>>
fun <T> Source<Iterable<T>>.flatten(): Many<T>
fun <T, R> Source<T>.map(transform: (T) -> R): Many<R>
fun <T, R> Source<T>.mapIndexed(transform: (Int, T) -> R): Many<R>
fun <T, R> Source<T>.mapNotNull(transform: (T) -> R): Many<R>
fun <T, R> Source<T>.mapIndexedNotNull(transform: (Int, T) -> R): Many<R>
fun <T, R> Source<T>.flatMap(transform: (T) -> Iterable<R>): Many<R>
fun <T, R> Source<T>.flatMapIndexed(transform: (Int, T) -> Iterable<R>): Many<R>
fun <T, R> Source<T>.scan(initial: R, operation: (R, T) -> R): Many<R>
fun <T, R> Source<T>.runningFold(initial: R, operation: (R, T) -> R): Many<R>
fun <T, R> Source<T>.zip(other: Iterable<R>): Many<Pair<T, R>>
fun <T, R> Source<T>.zip(other: Array<R>): Many<Pair<T, R>>
fun <T, R, V> Source<T>.zip(other: Iterable<R>, transform: (T, R) -> V): Many<V>
fun <T> Source<T>.zipWithNext(): Many<Pair<T, T>>
fun <T, R> Source<T>.zipWithNext(transform: (T, T) -> R): Many<R>
fun <T, R> Source<Pair<T, R>>.unzip(): Pair<List<T>, List<R>>
fun <T> Source<T>.partition(predicate: (T) -> Boolean): Pair<List<T>, List<T>>

fun <T, K, V> Source<T>.associate(transform: (T) -> Pair<K, V>): Map<K, V>
fun <T, K> Source<T>.associateBy(keySelector: (T) -> K): Map<K, T>
fun <T, K, V> Source<T>.associateBy(keySelector: (T) -> K, valueTransform: (T) -> V): Map<K, V>
fun <K, V> Source<K>.associateWith(valueSelector: (K) -> V): Map<K, V>
fun <T, K> Source<T>.groupBy(keySelector: (T) -> K): Map<K, List<T>>
fun <T, K, V> Source<T>.groupBy(keySelector: (T) -> K, valueTransform: (T) -> V): Map<K, List<V>>
fun <T, K> Source<T>.groupingBy(keySelector: (T) -> K): Grouping<T, K>
fun <K, V> Source<Pair<K, V>>.toMap(): Map<K, V>
fun <T, C> Source<T>.associateByTo(destination: C, keySelector: (T) -> Any?): C
fun <T, C> Source<T>.associateTo(destination: C, transform: (T) -> Any?): C
fun <T, C> Source<T>.filterTo(destination: C, predicate: (T) -> Boolean): C
fun <T, C> Source<T>.flatMapTo(destination: C, transform: (T) -> Any?): C
fun <T, C> Source<T>.mapTo(destination: C, transform: (T) -> Any?): C
fun <T, C> Source<T>.mapNotNullTo(destination: C, transform: (T) -> Any?): C
fun <T, C> Source<T>.toCollection(destination: C): C

fun <T> Source<T>.asIterable(): Iterable<T>
fun <T> Source<T>.asSequence(): Sequence<T>
fun <T> Source<T>.toList(): List<T>
fun <T> Source<T>.toMutableList(): List<T>
fun <T> Source<T>.toSet(): Set<T>
fun <T> Source<T>.toHashSet(): HashSet<T>
fun <T> Source<T>.toMutableSet(): Set<T>
fun <T> Source<T>.toSortedSet(comparator: Comparator<T>? = null): java.util.SortedSet<T>
fun <T> Source<T>.toTypedArray(): Array<T>
fun <T> Source<T>.intersect(other: Iterable<T>): Set<T>
fun <T> Source<T>.subtract(other: Iterable<T>): Set<T>
fun <T> Source<T>.union(other: Iterable<T>): Set<T>
fun <T> Source<T>.joinToString(
    separator: CharSequence = "", prefix: CharSequence = "", postfix: CharSequence = "", limit: Int = 0,
    truncated: CharSequence = "", transform: (T) -> CharSequence = {},
): String
fun <T, A> Source<T>.joinTo(
    buffer: A, separator: CharSequence = "", prefix: CharSequence = "", postfix: CharSequence = "", limit: Int = 0,
    truncated: CharSequence = "", transform: (T) -> CharSequence = {},
): A
