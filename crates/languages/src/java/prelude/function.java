package java.util.function;

public interface Function<T, R> {
    R apply(T value);
    static <T> Function<T, T> identity();
    default <V> Function<T, V> andThen(Function<R, V> after);
    default <V> Function<V, R> compose(Function<V, T> before);
}

public interface BiFunction<T, U, R> {
    R apply(T first, U second);
    default <V> BiFunction<T, U, V> andThen(Function<R, V> after);
}

public interface Consumer<T> {
    void accept(T value);
    default Consumer<T> andThen(Consumer<T> after);
}

public interface BiConsumer<T, U> {
    void accept(T first, U second);
    default BiConsumer<T, U> andThen(BiConsumer<T, U> after);
}

public interface Predicate<T> {
    boolean test(T value);
    static <T> Predicate<T> not(Predicate<T> predicate);
    default Predicate<T> and(Predicate<T> other);
    default Predicate<T> negate();
    default Predicate<T> or(Predicate<T> other);
}

public interface BiPredicate<T, U> { boolean test(T first, U second); }
public interface Supplier<T> { T get(); }
public interface UnaryOperator<T> extends Function<T, T> { static <T> UnaryOperator<T> identity(); }
public interface BinaryOperator<T> extends BiFunction<T, T, T> {}
public interface BooleanSupplier { boolean getAsBoolean(); }

public interface IntBinaryOperator { int applyAsInt(int left, int right); }
public interface IntConsumer { void accept(int value); }
public interface IntFunction<R> { R apply(int value); }
public interface IntPredicate { boolean test(int value); }
public interface IntSupplier { int getAsInt(); }
public interface IntUnaryOperator { int applyAsInt(int value); }
public interface ObjIntConsumer<T> { void accept(T first, int second); }
public interface ToIntBiFunction<T, U> { int applyAsInt(T first, U second); }
public interface ToIntFunction<T> { int applyAsInt(T value); }

public interface LongBinaryOperator { long applyAsLong(long left, long right); }
public interface LongConsumer { void accept(long value); }
public interface LongFunction<R> { R apply(long value); }
public interface LongPredicate { boolean test(long value); }
public interface LongSupplier { long getAsLong(); }
public interface LongUnaryOperator { long applyAsLong(long value); }
public interface ObjLongConsumer<T> { void accept(T first, long second); }
public interface ToLongBiFunction<T, U> { long applyAsLong(T first, U second); }
public interface ToLongFunction<T> { long applyAsLong(T value); }

public interface DoubleBinaryOperator { double applyAsDouble(double left, double right); }
public interface DoubleConsumer { void accept(double value); }
public interface DoubleFunction<R> { R apply(double value); }
public interface DoublePredicate { boolean test(double value); }
public interface DoubleSupplier { double getAsDouble(); }
public interface DoubleUnaryOperator { double applyAsDouble(double value); }
public interface ObjDoubleConsumer<T> { void accept(T first, double second); }
public interface ToDoubleBiFunction<T, U> { double applyAsDouble(T first, U second); }
public interface ToDoubleFunction<T> { double applyAsDouble(T value); }
