package java.util.concurrent.atomic;

import java.io.Serializable;
import java.util.function.*;

public class AtomicReference<V> implements Serializable {
    public AtomicReference(V value) {}
    public V accumulateAndGet(V value, BinaryOperator<V> function);
    public boolean compareAndSet(V expected, V value);
    public V get();
    public V getAndSet(V value);
    public V getAndUpdate(UnaryOperator<V> function);
    public void set(V value);
    public V updateAndGet(UnaryOperator<V> function);
}

public class AtomicReferenceArray<E> implements Serializable {
    public E get(int index);
    public E getAndSet(int index, E value);
    public int length();
}

public class AtomicBoolean implements Serializable { public boolean get(); }

abstract class AtomicNumber<P> extends Number {
    public P addAndGet(P amount);
    public P decrementAndGet();
    public P get();
    public P getAndAdd(P amount);
    public P getAndIncrement();
    public P incrementAndGet();
}

public class AtomicInteger extends AtomicNumber<int> {}
public class AtomicLong extends AtomicNumber<long> {}
