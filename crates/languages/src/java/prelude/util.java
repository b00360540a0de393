package java.util;

import java.io.Serializable;
import java.util.function.*;
import java.util.stream.*;

public interface Iterator<E> {
    boolean hasNext();
    E next();
    default void forEachRemaining(Consumer<E> action);
    default void remove();
}

public interface ListIterator<E> extends Iterator<E> {
    void add(E item);
    boolean hasPrevious();
    int nextIndex();
    E previous();
    int previousIndex();
    void set(E item);
}

public interface Enumeration<E> {
    boolean hasMoreElements();
    E nextElement();
    default Iterator<E> asIterator();
}

public interface Spliterator<T> {
    long estimateSize();
    default void forEachRemaining(Consumer<T> action);
    boolean tryAdvance(Consumer<T> action);
    Spliterator<T> trySplit();
}

public final class Spliterators {
    public static <T> Spliterator<T> spliteratorUnknownSize(Iterator<T> items, int characteristics);
}

public interface Comparator<T> {
    int compare(T left, T right);
    static <T, U> Comparator<T> comparing(Function<T, U> key);
    static <T, U> Comparator<T> comparing(Function<T, U> key, Comparator<U> order);
    static <T> Comparator<T> comparingDouble(ToDoubleFunction<T> key);
    static <T> Comparator<T> comparingInt(ToIntFunction<T> key);
    static <T> Comparator<T> comparingLong(ToLongFunction<T> key);
    static <T> Comparator<T> naturalOrder();
    static <T> Comparator<T> nullsFirst(Comparator<T> order);
    static <T> Comparator<T> nullsLast(Comparator<T> order);
    static <T> Comparator<T> reverseOrder();
    default Comparator<T> reversed();
    default Comparator<T> thenComparing(Comparator<T> order);
    default <U> Comparator<T> thenComparing(Function<T, U> key);
    default <U> Comparator<T> thenComparing(Function<T, U> key, Comparator<U> order);
    default Comparator<T> thenComparingDouble(ToDoubleFunction<T> key);
    default Comparator<T> thenComparingInt(ToIntFunction<T> key);
    default Comparator<T> thenComparingLong(ToLongFunction<T> key);
}

public interface Collection<E> extends Iterable<E> {
    boolean add(E item);
    boolean addAll(Collection<E> items);
    void clear();
    boolean contains(Object item);
    boolean containsAll(Collection<Object> items);
    boolean isEmpty();
    default Stream<E> parallelStream();
    boolean remove(Object item);
    boolean removeAll(Collection<Object> items);
    default boolean removeIf(Predicate<E> predicate);
    boolean retainAll(Collection<Object> items);
    int size();
    default Stream<E> stream();
    Object[] toArray();
    <T> T[] toArray(T[] array);
    default <T> T[] toArray(IntFunction<T[]> generator);
}

public interface SequencedCollection<E> extends Collection<E> {
    default void addFirst(E item);
    default void addLast(E item);
    default E getFirst();
    default E getLast();
    default E removeFirst();
    default E removeLast();
    SequencedCollection<E> reversed();
}

public interface List<E> extends SequencedCollection<E> {
    static <E> List<E> copyOf(Collection<E> items);
    static <E> List<E> of(E... items);
    void add(int index, E item);
    boolean addAll(int index, Collection<E> items);
    E get(int index);
    int indexOf(Object item);
    int lastIndexOf(Object item);
    ListIterator<E> listIterator();
    ListIterator<E> listIterator(int index);
    E remove(int index);
    default void replaceAll(UnaryOperator<E> operator);
    default List<E> reversed();
    E set(int index, E item);
    default void sort(Comparator<E> order);
    List<E> subList(int start, int end);
}

public interface Set<E> extends Collection<E> {
    static <E> Set<E> copyOf(Collection<E> items);
    static <E> Set<E> of(E... items);
}

public interface SortedSet<E> extends Set<E>, SequencedCollection<E> {
    Comparator<E> comparator();
    E first();
    SortedSet<E> headSet(E end);
    E last();
    SortedSet<E> subSet(E start, E end);
    SortedSet<E> tailSet(E start);
}

public interface NavigableSet<E> extends SortedSet<E> {
    E ceiling(E item);
    Iterator<E> descendingIterator();
    NavigableSet<E> descendingSet();
    E floor(E item);
    NavigableSet<E> headSet(E end, boolean inclusive);
    E higher(E item);
    E lower(E item);
    E pollFirst();
    E pollLast();
    NavigableSet<E> subSet(E start, boolean withStart, E end, boolean withEnd);
    NavigableSet<E> tailSet(E start, boolean inclusive);
}

public interface Queue<E> extends Collection<E> {
    E element();
    boolean offer(E item);
    E peek();
    E poll();
    E remove();
}

public interface Deque<E> extends Queue<E>, SequencedCollection<E> {
    Iterator<E> descendingIterator();
    boolean offerFirst(E item);
    boolean offerLast(E item);
    E peekFirst();
    E peekLast();
    E pollFirst();
    E pollLast();
    E pop();
    void push(E item);
}

public interface Map<K, V> {
    interface Entry<K, V> {
        static <K, V> Comparator<Entry<K, V>> comparingByKey(Comparator<K>... order);
        static <K, V> Comparator<Entry<K, V>> comparingByValue(Comparator<V>... order);
        K getKey();
        V getValue();
        V setValue(V value);
    }

    static <K, V> Map<K, V> copyOf(Map<K, V> map);
    static <K, V> Entry<K, V> entry(K key, V value);
    static <K, V> Map<K, V> of();
    static <K, V> Map<K, V> of(K key, V value, Object... more);
    static <K, V> Map<K, V> ofEntries(Entry<K, V>... entries);
    void clear();
    default V compute(K key, BiFunction<K, V, V> function);
    default V computeIfAbsent(K key, Function<K, V> function);
    default V computeIfPresent(K key, BiFunction<K, V, V> function);
    boolean containsKey(Object key);
    boolean containsValue(Object value);
    Set<Entry<K, V>> entrySet();
    default void forEach(BiConsumer<K, V> action);
    V get(Object key);
    default V getOrDefault(Object key, V fallback);
    boolean isEmpty();
    Set<K> keySet();
    default V merge(K key, V value, BiFunction<V, V, V> function);
    V put(K key, V value);
    void putAll(Map<K, V> map);
    default V putIfAbsent(K key, V value);
    V remove(Object key);
    default boolean remove(Object key, Object value);
    default V replace(K key, V value);
    default boolean replace(K key, V old, V value);
    default void replaceAll(BiFunction<K, V, V> function);
    int size();
    Collection<V> values();
}

public interface SequencedMap<K, V> extends Map<K, V> {
    default Entry<K, V> firstEntry();
    default Entry<K, V> lastEntry();
    default Entry<K, V> pollFirstEntry();
    default Entry<K, V> pollLastEntry();
}

public interface SortedMap<K, V> extends SequencedMap<K, V> {
    Comparator<K> comparator();
    K firstKey();
    SortedMap<K, V> headMap(K end);
    K lastKey();
    SortedMap<K, V> subMap(K start, K end);
    SortedMap<K, V> tailMap(K start);
}

public interface NavigableMap<K, V> extends SortedMap<K, V> {
    Entry<K, V> ceilingEntry(K key);
    K ceilingKey(K key);
    NavigableSet<K> descendingKeySet();
    NavigableMap<K, V> descendingMap();
    Entry<K, V> floorEntry(K key);
    K floorKey(K key);
    NavigableMap<K, V> headMap(K end, boolean inclusive);
    Entry<K, V> higherEntry(K key);
    K higherKey(K key);
    Entry<K, V> lowerEntry(K key);
    K lowerKey(K key);
    NavigableSet<K> navigableKeySet();
    NavigableMap<K, V> subMap(K start, boolean withStart, K end, boolean withEnd);
    NavigableMap<K, V> tailMap(K start, boolean inclusive);
}

public interface RandomAccess {}
public abstract class AbstractCollection<E> implements Collection<E> {}
public abstract class AbstractList<E> extends AbstractCollection<E> implements List<E> { protected int modCount; }
public abstract class AbstractQueue<E> extends AbstractCollection<E> implements Queue<E> {}
public abstract class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {}

public abstract class AbstractMap<K, V> implements Map<K, V> {
    public static class SimpleEntry<K, V> implements Entry<K, V>, Serializable { public SimpleEntry(K key, V value) {} }
    public static class SimpleImmutableEntry<K, V> implements Entry<K, V>, Serializable {
        public SimpleImmutableEntry(K key, V value) {}
    }
}

public class ArrayList<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable {
    public ArrayList(Collection<E> items) {}
}

public class LinkedList<E> extends AbstractList<E> implements Deque<E>, Cloneable, Serializable {
    public LinkedList(Collection<E> items) {}
}

public class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E>, Cloneable, Serializable {
    public ArrayDeque(Collection<E> items) {}
}

public class PriorityQueue<E> extends AbstractQueue<E> implements Serializable {
    public PriorityQueue(Collection<E> items) {}
    public PriorityQueue(Comparator<E> order) {}
    public PriorityQueue(int capacity, Comparator<E> order) {}
}

public class Vector<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable {
    public E elementAt(int index);
    public Enumeration<E> elements();
    public E firstElement();
    public E lastElement();
}

public class Stack<E> extends Vector<E> {
    public boolean empty();
    public E peek();
    public E pop();
    public E push(E item);
}

public class HashSet<E> extends AbstractSet<E> implements Cloneable, Serializable {
    public HashSet(Collection<E> items) {}
}

public class LinkedHashSet<E> extends HashSet<E> implements SequencedCollection<E> {
    public LinkedHashSet(Collection<E> items) {}
}

public class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E>, Cloneable, Serializable {
    public TreeSet(Collection<E> items) {}
    public TreeSet(Comparator<E> order) {}
}

public abstract class EnumSet<E> extends AbstractSet<E> implements Cloneable, Serializable {
    public static <E> EnumSet<E> allOf(Class<E> type);
    public static <E> EnumSet<E> complementOf(EnumSet<E> items);
    public static <E> EnumSet<E> copyOf(Collection<E> items);
    public static <E> EnumSet<E> noneOf(Class<E> type);
    public static <E> EnumSet<E> of(E... items);
    public static <E> EnumSet<E> range(E first, E last);
}

public class HashMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {
    public HashMap(Map<K, V> map) {}
}

public class LinkedHashMap<K, V> extends HashMap<K, V> implements SequencedMap<K, V> {
    public LinkedHashMap(Map<K, V> map) {}
    protected boolean removeEldestEntry(Entry<K, V> eldest);
}

public class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V>, Cloneable, Serializable {
    public TreeMap(Map<K, V> map) {}
    public TreeMap(Comparator<K> order) {}
}

public class EnumMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {}
public class IdentityHashMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {}
public class WeakHashMap<K, V> extends AbstractMap<K, V> {}

public class Hashtable<K, V> implements Map<K, V>, Cloneable, Serializable {
    public Enumeration<V> elements();
    public Enumeration<K> keys();
}

public class Properties extends Hashtable<Object, Object> {
    public String getProperty(String... keyAndFallback);
    public Set<String> stringPropertyNames();
}

public final class Optional<T> {
    public static <T> Optional<T> empty();
    public static <T> Optional<T> of(T value);
    public static <T> Optional<T> ofNullable(T value);
    public Optional<T> filter(Predicate<T> predicate);
    public <U> Optional<U> flatMap(Function<T, Optional<U>> function);
    public T get();
    public void ifPresent(Consumer<T> action);
    public void ifPresentOrElse(Consumer<T> action, Runnable otherwise);
    public boolean isEmpty();
    public boolean isPresent();
    public <U> Optional<U> map(Function<T, U> function);
    public Optional<T> or(Supplier<Optional<T>> supplier);
    public T orElse(T fallback);
    public T orElseGet(Supplier<T> supplier);
    public T orElseThrow();
    public <X> T orElseThrow(Supplier<X> supplier);
    public Stream<T> stream();
}

public final class Arrays {
    public static <T> List<T> asList(T... items);
    public static <A> A copyOf(A array, int length, Object... type);
    public static <A> A copyOfRange(A array, int start, int end);
    public static String deepToString(Object array);
    public static boolean equals(Object left, Object right);
    public static int hashCode(Object array);
    public static <T> void sort(T[] array, Comparator<T> order);
    public static <T> Spliterator<T> spliterator(T[] array);
    public static <T> Stream<T> stream(T[] array, int... range);
    public static IntStream stream(int[] array, int... range);
    public static LongStream stream(long[] array, int... range);
    public static DoubleStream stream(double[] array, int... range);
    public static String toString(Object array);
}

public class Collections {
    public static <T> boolean addAll(Collection<T> collection, T... items);
    public static <T> int binarySearch(List<T> items, T key, Comparator<T>... order);
    public static <T> Iterator<T> emptyIterator();
    public static <T> List<T> emptyList();
    public static <K, V> Map<K, V> emptyMap();
    public static <T> Set<T> emptySet();
    public static <T> Enumeration<T> enumeration(Collection<T> items);
    public static <T> ArrayList<T> list(Enumeration<T> items);
    public static <T> T max(Collection<T> items, Comparator<T>... order);
    public static <T> T min(Collection<T> items, Comparator<T>... order);
    public static <T> List<T> nCopies(int count, T item);
    public static <T> Set<T> newSetFromMap(Map<T, Boolean> map);
    public static <T> Comparator<T> reverseOrder(Comparator<T>... order);
    public static <T> Set<T> singleton(T item);
    public static <T> List<T> singletonList(T item);
    public static <K, V> Map<K, V> singletonMap(K key, V value);
    public static <T> void sort(List<T> items, Comparator<T>... order);
    public static <T> List<T> synchronizedList(List<T> items);
    public static <K, V> Map<K, V> synchronizedMap(Map<K, V> map);
    public static <T> Set<T> synchronizedSet(Set<T> items);
    public static <T> Collection<T> unmodifiableCollection(Collection<T> items);
    public static <T> List<T> unmodifiableList(List<T> items);
    public static <K, V> Map<K, V> unmodifiableMap(Map<K, V> map);
    public static <T> Set<T> unmodifiableSet(Set<T> items);
    public static <K, V> SortedMap<K, V> unmodifiableSortedMap(SortedMap<K, V> map);
    public static <T> SortedSet<T> unmodifiableSortedSet(SortedSet<T> items);
}

public final class Objects {
    public static boolean equals(Object left, Object right);
    public static int hash(Object... values);
    public static int hashCode(Object value);
    public static boolean isNull(Object value);
    public static boolean nonNull(Object value);
    public static <T> T requireNonNull(T value, Object... message);
    public static <T> T requireNonNullElse(T value, T fallback);
    public static <T> T requireNonNullElseGet(T value, Supplier<T> supplier);
    public static String toString(Object value, String... fallback);
}

public final class ServiceLoader<S> implements Iterable<S> {
    public interface Provider<S> extends Supplier<S> {}

    public static <S> ServiceLoader<S> load(Class<S> service, ClassLoader... loader);
    public Optional<S> findFirst();
    public Stream<Provider<S>> stream();
}

public class BitSet implements Cloneable, Serializable {}
public class Date implements Cloneable, Comparable<Date>, Serializable { public long getTime(); }

public abstract class Calendar implements Cloneable, Comparable<Calendar>, Serializable {
    public static Calendar getInstance(Object... any);
    public int get(int field);
    public Date getTime();
    public long getTimeInMillis();
}

public class GregorianCalendar extends Calendar {}

public abstract class TimeZone implements Cloneable, Serializable {
    public static TimeZone getDefault();
    public static TimeZone getTimeZone(Object zone);
}

public final class Locale implements Cloneable, Serializable {
    public static final Locale ENGLISH, FRANCE, FRENCH, GERMAN, GERMANY, ROOT, UK, US;
    public static Locale getDefault();
}

public class Random implements Serializable {
    public boolean nextBoolean();
    public double nextDouble(double... range);
    public float nextFloat(float... range);
    public int nextInt(int... range);
    public long nextLong(long... range);
}

public final class UUID implements Comparable<UUID>, Serializable {
    public static UUID fromString(String text);
    public static UUID randomUUID();
}

public class ConcurrentModificationException extends RuntimeException {}
public class NoSuchElementException extends RuntimeException {}
