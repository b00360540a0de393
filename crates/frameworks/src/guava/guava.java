package com.google.common.collect;

import java.util.*;
import java.util.function.*;
import java.util.stream.Collector;

public abstract class ImmutableCollection<E> extends AbstractCollection<E> implements java.io.Serializable {
    public ImmutableList<E> asList();
}

public abstract class ImmutableList<E> extends ImmutableCollection<E> implements List<E>, RandomAccess {
    public static <E> ImmutableList<E> copyOf(Collection<E> items);
    public static <E> ImmutableList<E> copyOf(Iterable<E> items);
    public static <E> ImmutableList<E> copyOf(E[] items);
    public static <E> ImmutableList<E> of(E... items);
    public static <E> Collector<E, ?, ImmutableList<E>> toImmutableList();
    public ImmutableList<E> reverse();
}

public abstract class ImmutableSet<E> extends ImmutableCollection<E> implements Set<E> {
    public static <E> ImmutableSet<E> copyOf(Collection<E> items);
    public static <E> ImmutableSet<E> copyOf(Iterable<E> items);
    public static <E> ImmutableSet<E> copyOf(E[] items);
    public static <E> ImmutableSet<E> of(E... items);
    public static <E> Collector<E, ?, ImmutableSet<E>> toImmutableSet();
}

public abstract class ImmutableMap<K, V> implements Map<K, V>, java.io.Serializable {
    public static <K, V> ImmutableMap<K, V> copyOf(Map<K, V> map);
    public static <K, V> ImmutableMap<K, V> of();
    public static <K, V> ImmutableMap<K, V> of(K key, V value, Object... more);
    public ImmutableSet<Entry<K, V>> entrySet();
    public ImmutableSet<K> keySet();
    public ImmutableCollection<V> values();
}

public interface Multimap<K, V> {
    Map<K, Collection<V>> asMap();
    Collection<Map.Entry<K, V>> entries();
    Collection<V> get(K key);
    Set<K> keySet();
    Collection<V> values();
}

public interface ListMultimap<K, V> extends Multimap<K, V> { List<V> get(K key); }
public interface SetMultimap<K, V> extends Multimap<K, V> { Set<V> get(K key); }

public final class Iterables {
    public static <T> T get(Iterable<T> items, int index, T... fallback);
    public static <T> T getFirst(Iterable<T> items, T fallback);
    public static <T> T getLast(Iterable<T> items, T... fallback);
    public static <T> T getOnlyElement(Iterable<T> items, T... fallback);
}
