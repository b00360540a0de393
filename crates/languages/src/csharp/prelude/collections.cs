// Collections. A class has the members of its interfaces without repeating them.

namespace System.Collections {
    interface IEnumerable { IEnumerator GetEnumerator(); }
    interface IEnumerator { object Current; bool MoveNext(); void Reset(); }
    interface ICollection : IEnumerable { int Count; }
    interface IList : ICollection { object this[int index] { get; } }
    interface IDictionary : ICollection { object this[object key] { get; } }
}

namespace System.Collections.Generic {
    interface IEnumerable<out T> : IEnumerable { IEnumerator<T> GetEnumerator(); }
    interface IEnumerator<out T> : IEnumerator, IDisposable { T Current; }
    interface IAsyncEnumerable<out T> { IAsyncEnumerable<T> ConfigureAwait(bool keep); IAsyncEnumerable<T> WithCancellation(object token); }
    interface IReadOnlyCollection<out T> : IEnumerable<T> { int Count; }
    interface IReadOnlyList<out T> : IReadOnlyCollection<T> { T this[int index] { get; } }
    interface IReadOnlySet<T> : IReadOnlyCollection<T> { bool Contains(T item); }
    interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
        V this[K key] { get; } IEnumerable<K> Keys; IEnumerable<V> Values;
        bool ContainsKey(K key); bool TryGetValue(K key, out V value);
    }
    interface ICollection<T> : IEnumerable<T> {
        int Count; bool IsReadOnly; void Add(T item); bool Remove(T item); bool Contains(T item); void Clear();
        void CopyTo(T[] array, int index);
    }
    interface IList<T> : ICollection<T> {
        T this[int index] { get; } int IndexOf(T item); void Insert(int index, T item); void RemoveAt(int index);
    }
    interface ISet<T> : ICollection<T> {}
    interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> {
        V this[K key] { get; } ICollection<K> Keys; ICollection<V> Values;
        void Add(K key, V value); bool Remove(K key); bool ContainsKey(K key); bool TryGetValue(K key, out V value);
    }
    interface IComparer<in T> { int Compare(T left, T right); }
    interface IEqualityComparer<in T> { bool Equals(T left, T right); int GetHashCode(T value); }
    class Comparer<T> : IComparer<T> { static Comparer<T> Default; static Comparer<T> Create(Comparison<T> compare); }
    class EqualityComparer<T> : IEqualityComparer<T> { static EqualityComparer<T> Default; }
    struct KeyValuePair<K, V> { K Key, __Part0; V Value, __Part1; KeyValuePair(K key, V value); }
    static class KeyValuePair { static KeyValuePair<K, V> Create<K, V>(K key, V value); }

    class List<T> : IList<T>, IReadOnlyList<T>, IList {
        T this[int index] { get; } IEnumerator<T> GetEnumerator();
        void AddRange(IEnumerable<T> items); void ForEach(Action<T> action); T[] ToArray(); void Reverse();
        T Find(Predicate<T> test); T FindLast(Predicate<T> test); List<T> FindAll(Predicate<T> test);
        int FindIndex(Predicate<T> test); int RemoveAll(Predicate<T> test); bool Exists(Predicate<T> test);
        bool TrueForAll(Predicate<T> test); void Sort(Comparison<T> compare = null); List<T> GetRange(int index, int count);
        List<R> ConvertAll<R>(Converter<T, R> convert); ObjectModel.ReadOnlyCollection<T> AsReadOnly();
    }
    class Dictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>, IDictionary {
        V this[K key] { get; } IEnumerator<KeyValuePair<K, V>> GetEnumerator();
        bool TryAdd(K key, V value); bool Remove(K key, out V value);
    }
    class SortedDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>, IDictionary { V this[K key] { get; } }
    class SortedList<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>, IDictionary { V this[K key] { get; } }
    class HashSet<T> : ISet<T>, IReadOnlySet<T> { int RemoveWhere(Predicate<T> test); bool TryGetValue(T item, out T own); }
    class SortedSet<T> : ISet<T>, IReadOnlySet<T> { T Min, Max; }
    class Queue<T> : IReadOnlyCollection<T>, ICollection {
        void Enqueue(T item); T Dequeue(); T Peek(); bool TryDequeue(out T item); bool TryPeek(out T item);
    }
    class Stack<T> : IReadOnlyCollection<T>, ICollection {
        void Push(T item); T Pop(); T Peek(); bool TryPop(out T item); bool TryPeek(out T item);
    }
    class PriorityQueue<T, P> { void Enqueue(T item, P priority); T Dequeue(); T Peek(); bool TryDequeue(out T item, out P priority); }
    class LinkedList<T> : ICollection<T>, IReadOnlyCollection<T> {
        LinkedListNode<T> First, Last; LinkedListNode<T> AddFirst(T item); LinkedListNode<T> AddLast(T item);
    }
    sealed class LinkedListNode<T> { T Value; LinkedListNode<T> Next, Previous; }
    static class CollectionExtensions {
        static V GetValueOrDefault<K, V>(this IReadOnlyDictionary<K, V> map, K key, V fallback = default);
    }
}

namespace System.Collections.ObjectModel {
    class Collection<T> : IList<T>, IReadOnlyList<T>, IList { T this[int index] { get; } IList<T> Items; }
    class ReadOnlyCollection<T> : IList<T>, IReadOnlyList<T>, IList { T this[int index] { get; } }
    class ObservableCollection<T> : Collection<T> {}
    class KeyedCollection<K, T> : Collection<T> {
        T this[K key] { get; } IDictionary<K, T> Dictionary; bool Contains(K key); bool Remove(K key);
    }
    class ReadOnlyDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {}
}

namespace System.Collections.Concurrent {
    class ConcurrentDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {
        V GetOrAdd(K key, Func<K, V> create); V GetOrAdd(K key, V value); bool TryAdd(K key, V value);
        V AddOrUpdate(K key, V value, Func<K, V, V> update); V AddOrUpdate(K key, Func<K, V> create, Func<K, V, V> update);
        bool TryRemove(K key, out V value);
    }
    class ConcurrentQueue<T> : IReadOnlyCollection<T> { void Enqueue(T item); bool TryDequeue(out T item); bool TryPeek(out T item); }
    class ConcurrentStack<T> : IReadOnlyCollection<T> { void Push(T item); bool TryPop(out T item); }
    class ConcurrentBag<T> : IReadOnlyCollection<T> { void Add(T item); bool TryTake(out T item); }
    class BlockingCollection<T> : IReadOnlyCollection<T> { void Add(T item); T Take(); IEnumerable<T> GetConsumingEnumerable(); }
}

namespace System.Collections.Immutable {
    interface IImmutableList<T> : IReadOnlyList<T> { IImmutableList<T> Add(T item); }
    interface IImmutableDictionary<K, V> : IReadOnlyDictionary<K, V> {}
    struct ImmutableArray<T> : IImmutableList<T>, IList<T> { static ImmutableArray<T> Empty; int Length; ImmutableArray<T> Add(T item); }
    sealed class ImmutableList<T> : IImmutableList<T>, IList<T> { static ImmutableList<T> Empty; ImmutableList<T> Add(T item); }
    sealed class ImmutableHashSet<T> : IReadOnlySet<T>, ISet<T> { static ImmutableHashSet<T> Empty; ImmutableHashSet<T> Add(T item); }
    sealed class ImmutableDictionary<K, V> : IImmutableDictionary<K, V>, IDictionary<K, V> { static ImmutableDictionary<K, V> Empty; }
    static class ImmutableArray {
        static ImmutableArray<T> Create<T>(params T[] items); static ImmutableArray<T> ToImmutableArray<T>(this IEnumerable<T> items);
    }
    static class ImmutableList {
        static ImmutableList<T> Create<T>(params T[] items); static ImmutableList<T> ToImmutableList<T>(this IEnumerable<T> items);
    }
}
