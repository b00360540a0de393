<?php
// Collections, paginators and facades.

namespace Illuminate\Contracts\Support {
    interface Arrayable { function toArray(); }
}

namespace Illuminate\Support {
    /**
     * @template TKey
     * @template TValue
     * @implements \IteratorAggregate<TKey, TValue>
     * @implements \ArrayAccess<TKey, TValue>
     * @method TValue __row()
     * @method TValue firstOrFail()
     * @method TValue firstWhere()
     * @method TValue get()
     * @method TValue pop()
     * @method TValue pull()
     * @method TValue random()
     * @method TValue shift()
     * @method TValue sole()
     * @method array<TKey, TValue> all()
     * @method array<TKey, TValue> toArray()
     * @method $this diff()
     * @method $this except()
     * @method $this forget()
     * @method $this only()
     * @method $this prepend()
     * @method $this push()
     * @method $this put()
     * @method $this reverse()
     * @method $this shuffle()
     * @method $this skip()
     * @method $this slice()
     * @method $this sort()
     * @method $this sortDesc()
     * @method $this take()
     * @method $this values()
     * @method $this where()
     * @method $this whereIn()
     * @method $this whereNotIn()
     * @method $this whereNotNull()
     * @method $this whereNull()
     * @method Collection<int, static> chunk()
     * @method Collection<int, static> split()
     * @method Collection collapse()
     * @method Collection flatten()
     * @method Collection flip()
     * @method Collection keys()
     * @method Collection pluck()
     * @method bool has()
     * @method bool isEmpty()
     * @method bool isNotEmpty()
     * @method string implode()
     * @method string join()
     */
    class Collection implements \IteratorAggregate, \ArrayAccess, \Countable, \Illuminate\Contracts\Support\Arrayable {
        /** @param iterable<TKey, TValue> $items */
        function __construct($items = []) {}
        /** @template V
         * @param iterable<V> $items
         * @return Collection<int, V> */
        static function make($items = []) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return $this */
        function each($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return $this */
        function filter($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return $this */
        function keyBy($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return $this */
        function reject($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return $this */
        function sortBy($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return $this */
        function sortByDesc($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return $this */
        function unique($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return TValue */
        function first($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return TValue */
        function last($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return mixed */
        function contains($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return mixed */
        function every($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return mixed */
        function max($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return mixed */
        function min($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return mixed */
        function search($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return mixed */
        function some($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return mixed */
        function sum($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return Collection<int, static> */
        function groupBy($callback = null, ...$more) {}
        /** @param callable(TValue, TKey): mixed $callback
         * @return Collection<int, static> */
        function partition($callback = null, ...$more) {}
        /** @template R
         * @param callable(TValue, TKey): R $callback
         * @return Collection<TKey, R> */
        function map($callback) {}
        /** @template R
         * @param callable(TValue, TKey): R $callback
         * @return Collection<TKey, R> */
        function transform($callback) {}
        /** @template R
         * @param callable(TValue, TKey): iterable<R> $callback
         * @return Collection<int, R> */
        function flatMap($callback) {}
        /** @template R
         * @param callable(TValue, TKey): iterable<R> $callback
         * @return Collection<int, R> */
        function mapWithKeys($callback) {}
        /** @template V
         * @param iterable<V> $items
         * @return Collection<TKey, TValue|V> */
        function concat($items) {}
        /** @template V
         * @param iterable<V> $items
         * @return Collection<TKey, TValue|V> */
        function merge($items) {}
        /** @template R
         * @param callable(R, TValue): R $callback
         * @param R $initial
         * @return R */
        function reduce($callback, $initial = null) {}
    }

    /** @property \Illuminate\Foundation\Application $app */
    abstract class ServiceProvider {}
}

namespace Illuminate\Pagination {
    use Illuminate\Support\Collection;

    /**
     * @template TKey
     * @template TValue
     * @implements \IteratorAggregate<TKey, TValue>
     * @mixin Collection<TKey, TValue>
     * @method Collection<TKey, TValue> getCollection()
     * @method array<TKey, TValue> items()
     * @method $this appends()
     * @method $this withPath()
     * @method $this withQueryString()
     */
    class LengthAwarePaginator implements \IteratorAggregate, \Countable {}
}

namespace Illuminate\Support\Facades {
    abstract class Facade {}

    /** @mixin \Illuminate\Foundation\Application */
    class App extends Facade {}
    /** @mixin \Illuminate\Contracts\Auth\Guard */
    class Auth extends Facade {}
    /** @mixin \Illuminate\Routing\Router */
    class Route extends Facade {}
    /** @mixin \Illuminate\Http\Client\PendingRequest */
    class Http extends Facade {}

    /** @method static \Illuminate\Database\Query\Builder table() */
    class DB extends Facade {
        /** @template R
         * @param callable(): R $callback
         * @return R */
        static function transaction($callback, $attempts = 1) {}
    }

    class Cache extends Facade {
        /** @template R
         * @param callable(): R $callback
         * @return R */
        static function remember($key, $seconds, $callback) {}
        /** @template R
         * @param callable(): R $callback
         * @return R */
        static function rememberForever($key, $callback) {}
    }
}
