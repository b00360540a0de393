package java.util.stream;

import java.util.*;
import java.util.concurrent.ConcurrentMap;
import java.util.function.*;

public interface BaseStream<T, S> extends AutoCloseable {
    Iterator<T> iterator();
    S onClose(Runnable handler);
    S parallel();
    S sequential();
    Spliterator<T> spliterator();
    S unordered();
}

public interface Stream<T> extends BaseStream<T, Stream<T>> {
    interface Builder<T> extends Consumer<T> {
        Builder<T> add(T item);
        Stream<T> build();
    }

    static <T> Builder<T> builder();
    static <T> Stream<T> concat(Stream<T> first, Stream<T> second);
    static <T> Stream<T> empty();
    static <T> Stream<T> generate(Supplier<T> supplier);
    static <T> Stream<T> iterate(T seed, UnaryOperator<T> next);
    static <T> Stream<T> iterate(T seed, Predicate<T> hasNext, UnaryOperator<T> next);
    static <T> Stream<T> of(T... items);
    static <T> Stream<T> ofNullable(T item);
    boolean allMatch(Predicate<T> predicate);
    boolean anyMatch(Predicate<T> predicate);
    <R, A> R collect(Collector<T, A, R> collector);
    <R> R collect(Supplier<R> supplier, BiConsumer<R, T> add, BiConsumer<R, R> combine);
    long count();
    Stream<T> distinct();
    Stream<T> dropWhile(Predicate<T> predicate);
    Stream<T> filter(Predicate<T> predicate);
    Optional<T> findAny();
    Optional<T> findFirst();
    <R> Stream<R> flatMap(Function<T, Stream<R>> function);
    IntStream flatMapToInt(Function<T, IntStream> function);
    void forEach(Consumer<T> action);
    void forEachOrdered(Consumer<T> action);
    Stream<T> limit(long count);
    <R> Stream<R> map(Function<T, R> function);
    <R> Stream<R> mapMulti(BiConsumer<T, Consumer<R>> function);
    DoubleStream mapToDouble(ToDoubleFunction<T> function);
    IntStream mapToInt(ToIntFunction<T> function);
    LongStream mapToLong(ToLongFunction<T> function);
    Optional<T> max(Comparator<T> order);
    Optional<T> min(Comparator<T> order);
    boolean noneMatch(Predicate<T> predicate);
    Stream<T> peek(Consumer<T> action);
    Optional<T> reduce(BinaryOperator<T> combine);
    T reduce(T seed, BinaryOperator<T> combine);
    <U> U reduce(U seed, BiFunction<U, T, U> add, BinaryOperator<U> combine);
    Stream<T> skip(long count);
    Stream<T> sorted();
    Stream<T> sorted(Comparator<T> order);
    Stream<T> takeWhile(Predicate<T> predicate);
    Object[] toArray();
    <A> A[] toArray(IntFunction<A[]> generator);
    List<T> toList();
}

interface PrimitiveStream<P, Boxed, S> extends BaseStream<Boxed, S> {
    boolean allMatch(Predicate<P> predicate);
    boolean anyMatch(Predicate<P> predicate);
    Stream<Boxed> boxed();
    long count();
    S distinct();
    S filter(Predicate<P> predicate);
    S flatMap(Function<P, S> function);
    void forEach(Consumer<P> action);
    S limit(long count);
    S map(UnaryOperator<P> function);
    DoubleStream mapToDouble(ToDoubleFunction<P> function);
    IntStream mapToInt(ToIntFunction<P> function);
    LongStream mapToLong(ToLongFunction<P> function);
    <R> Stream<R> mapToObj(Function<P, R> function);
    S peek(Consumer<P> action);
    S skip(long count);
    S sorted();
    P sum();
    P[] toArray();
}

public interface IntStream extends PrimitiveStream<int, Integer, IntStream> {
    static IntStream iterate(Object... any);
    static IntStream of(int... items);
    static IntStream range(int start, int end);
    static IntStream rangeClosed(int start, int end);
}

public interface LongStream extends PrimitiveStream<long, Long, LongStream> {
    static LongStream of(long... items);
    static LongStream range(long start, long end);
    static LongStream rangeClosed(long start, long end);
}

public interface DoubleStream extends PrimitiveStream<double, Double, DoubleStream> {
    static DoubleStream of(double... items);
}

public final class StreamSupport {
    public static <T> Stream<T> stream(Spliterator<T> items, boolean parallel);
}

public interface Collector<T, A, R> {
    static <T, R> Collector<T, R, R> of(Supplier<R> start, BiConsumer<R, T> add, BinaryOperator<R> combine);
    static <T, A, R> Collector<T, A, R> of(
        Supplier<A> start, BiConsumer<A, T> add, BinaryOperator<A> combine, Function<A, R> finish);
    BiConsumer<A, T> accumulator();
    BinaryOperator<A> combiner();
    Function<A, R> finisher();
    Supplier<A> supplier();
}

public final class Collectors {
    public static <T> Collector<T, ?, Double> averagingDouble(ToDoubleFunction<T> function);
    public static <T> Collector<T, ?, Double> averagingInt(ToIntFunction<T> function);
    public static <T> Collector<T, ?, Double> averagingLong(ToLongFunction<T> function);
    public static <T, R, F> Collector<T, ?, F> collectingAndThen(Collector<T, ?, R> inner, Function<R, F> finish);
    public static <T> Collector<T, ?, Long> counting();
    public static <T, R> Collector<T, ?, R> filtering(Predicate<T> predicate, Collector<T, ?, R> inner);
    public static <T, U, R> Collector<T, ?, R> flatMapping(Function<T, Stream<U>> function, Collector<U, ?, R> inner);
    public static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> key);
    public static <T, K, D> Collector<T, ?, Map<K, D>> groupingBy(Function<T, K> key, Collector<T, ?, D> inner);
    public static <T, K, D> Collector<T, ?, Map<K, D>> groupingBy(
        Function<T, K> key, Supplier<Object> map, Collector<T, ?, D> inner);
    public static Collector<CharSequence, ?, String> joining(CharSequence... separators);
    public static <T, U, R> Collector<T, ?, R> mapping(Function<T, U> function, Collector<U, ?, R> inner);
    public static <T> Collector<T, ?, Optional<T>> maxBy(Comparator<T> order);
    public static <T> Collector<T, ?, Optional<T>> minBy(Comparator<T> order);
    public static <T> Collector<T, ?, Map<Boolean, List<T>>> partitioningBy(Predicate<T> predicate);
    public static <T, D> Collector<T, ?, Map<Boolean, D>> partitioningBy(Predicate<T> predicate, Collector<T, ?, D> inner);
    public static <T> Collector<T, ?, Optional<T>> reducing(BinaryOperator<T> combine);
    public static <T> Collector<T, ?, T> reducing(T seed, BinaryOperator<T> combine);
    public static <T, U> Collector<T, ?, U> reducing(U seed, Function<T, U> function, BinaryOperator<U> combine);
    public static <T> Collector<T, ?, Double> summingDouble(ToDoubleFunction<T> function);
    public static <T> Collector<T, ?, Integer> summingInt(ToIntFunction<T> function);
    public static <T> Collector<T, ?, Long> summingLong(ToLongFunction<T> function);
    public static <T, C extends Collection<T>> Collector<T, ?, C> toCollection(Supplier<C> supplier);
    public static <T, K, U> Collector<T, ?, ConcurrentMap<K, U>> toConcurrentMap(
        Function<T, K> key, Function<T, U> value, BinaryOperator<U>... merge);
    public static <T> Collector<T, ?, List<T>> toList();
    public static <T, K, U> Collector<T, ?, Map<K, U>> toMap(Function<T, K> key, Function<T, U> value);
    public static <T, K, U> Collector<T, ?, Map<K, U>> toMap(Function<T, K> key, Function<T, U> value, BinaryOperator<U> merge);
    public static <T, K, U> Collector<T, ?, Map<K, U>> toMap(
        Function<T, K> key, Function<T, U> value, BinaryOperator<U> merge, Supplier<Object> map);
    public static <T> Collector<T, ?, Set<T>> toSet();
    public static <T> Collector<T, ?, List<T>> toUnmodifiableList();
    public static <T, K, U> Collector<T, ?, Map<K, U>> toUnmodifiableMap(
        Function<T, K> key, Function<T, U> value, BinaryOperator<U>... merge);
    public static <T> Collector<T, ?, Set<T>> toUnmodifiableSet();
}
