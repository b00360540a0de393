<?php
// The parts of PHP through which a project's own types pass. A class `__name` is the type `name`.

final class __int {}
final class __float {}
final class __string {}
final class __bool {}

/**
 * @template TKey
 * @template TValue
 */
interface Traversable {}

/**
 * @template TKey
 * @template TValue
 * @implements Traversable<TKey, TValue>
 */
final class __array implements Traversable {}

/**
 * @template TKey
 * @template TValue
 * @extends Traversable<TKey, TValue>
 */
interface Iterator extends Traversable {
    /** @return TValue */
    function current();
    /** @return TKey */
    function key();
    function next(): void;
    function rewind(): void;
    function valid(): bool;
}

/**
 * @template TKey
 * @template TValue
 * @extends Traversable<TKey, TValue>
 */
interface IteratorAggregate extends Traversable {
    /** @return Traversable<TKey, TValue> */
    function getIterator();
}

/**
 * @template TKey
 * @template TValue
 */
interface ArrayAccess {
    function offsetExists($offset): bool;
    /** @return TValue */
    function offsetGet($offset);
    function offsetSet($offset, $value): void;
    function offsetUnset($offset): void;
}

interface Countable { function count(): int; }
interface Stringable { function __toString(): string; }
interface JsonSerializable { function jsonSerialize(); }

/**
 * @template TKey
 * @template TValue
 * @implements Iterator<TKey, TValue>
 */
final class Generator implements Iterator {}

/**
 * @template TKey
 * @template TValue
 * @implements Iterator<TKey, TValue>
 * @implements ArrayAccess<TKey, TValue>
 */
class ArrayIterator implements Iterator, ArrayAccess, Countable {
    /** @param array<TKey, TValue> $array */
    function __construct($array = []) {}
}

/**
 * @template TKey
 * @template TValue
 * @implements IteratorAggregate<TKey, TValue>
 * @implements ArrayAccess<TKey, TValue>
 */
class ArrayObject implements IteratorAggregate, ArrayAccess, Countable {
    /** @param array<TKey, TValue> $array */
    function __construct($array = []) {}
}

/**
 * @template TValue
 * @implements Iterator<int, TValue>
 * @implements ArrayAccess<int, TValue>
 * @method TValue pop()
 * @method TValue shift()
 * @method TValue top()
 * @method TValue bottom()
 * @method TValue dequeue()
 */
class SplDoublyLinkedList implements Iterator, ArrayAccess, Countable {}
/**
 * @template TValue
 * @extends SplDoublyLinkedList<TValue>
 */
class SplQueue extends SplDoublyLinkedList {}
/**
 * @template TValue
 * @extends SplDoublyLinkedList<TValue>
 */
class SplStack extends SplDoublyLinkedList {}

/**
 * @template TObject
 * @template TData
 * @implements Iterator<int, TObject>
 * @implements ArrayAccess<TObject, TData>
 */
class SplObjectStorage implements Iterator, ArrayAccess, Countable {}

/**
 * @template TKey
 * @template TValue
 * @implements IteratorAggregate<TKey, TValue>
 * @implements ArrayAccess<TKey, TValue>
 */
final class WeakMap implements IteratorAggregate, ArrayAccess, Countable {}

/** @template T */
final class WeakReference {
    /**
     * @template U
     * @param U $object
     * @return WeakReference<U>
     */
    static function create($object) {}
    /** @return T */
    function get() {}
}

/**
 * @template T
 * @method T newInstance(mixed ...$arguments)
 * @method T newInstanceArgs(array $arguments = [])
 * @method T newInstanceWithoutConstructor()
 * @method string getName()
 * @method ReflectionMethod getMethod(string $name)
 * @method ReflectionProperty getProperty(string $name)
 */
class ReflectionClass {
    /** @param class-string<T> $class */
    function __construct($class) {}
}

interface UnitEnum {
    public string $name { get; }
    /** @return static[] */
    static function cases();
}

interface BackedEnum extends UnitEnum {
    public string $value { get; }
    static function from($value): static;
    static function tryFrom($value): static;
}

interface Throwable {
    function getMessage(): string;
    function getCode(): int;
    function getFile(): string;
    function getLine(): int;
    function getPrevious(): Throwable;
}

class Exception implements Throwable {}
class Error implements Throwable {}
class ErrorException extends Exception {}
class JsonException extends Exception {}
class LogicException extends Exception {}
class BadFunctionCallException extends LogicException {}
class BadMethodCallException extends BadFunctionCallException {}
class DomainException extends LogicException {}
class InvalidArgumentException extends LogicException {}
class LengthException extends LogicException {}
class OutOfRangeException extends LogicException {}
class RuntimeException extends Exception {}
class OutOfBoundsException extends RuntimeException {}
class OverflowException extends RuntimeException {}
class RangeException extends RuntimeException {}
class UnderflowException extends RuntimeException {}
class UnexpectedValueException extends RuntimeException {}

/**
 * @template V
 * @template R
 * @param callable(V): R $callback
 * @param V[] $array
 * @return R[]
 */
function array_map($callback, $array, ...$arrays) {}

/**
 * @template V
 * @template R
 * @param V[] $array
 * @param callable(R, V): R $callback
 * @param R $initial
 * @return R
 */
function array_reduce($array, $callback, $initial = null) {}

/**
 * @template R
 * @param callable(): R $callback
 * @return R
 */
function call_user_func($callback, ...$arguments) {}

/**
 * @template K
 * @param array<K, mixed> $array
 * @return K[]
 */
function array_keys($array) {}

/** @template V
 * @param iterable<V> $array
 * @return V[] */
function array_diff($array, ...$more) {}
/** @template V
 * @param iterable<V> $array
 * @return V[] */
function array_diff_key($array, ...$more) {}
/** @template V
 * @param iterable<V> $array
 * @return V[] */
function array_intersect_key($array, ...$more) {}
/** @template V
 * @param iterable<V> $array
 * @return V[] */
function array_reverse($array, ...$more) {}
/** @template V
 * @param iterable<V> $array
 * @return V[] */
function array_slice($array, ...$more) {}
/** @template V
 * @param iterable<V> $array
 * @return V[] */
function array_splice($array, ...$more) {}
/** @template V
 * @param iterable<V> $array
 * @return V[] */
function array_unique($array, ...$more) {}
/** @template V
 * @param iterable<V> $array
 * @return V[] */
function array_values($array, ...$more) {}
/** @template V
 * @param iterable<V> $array
 * @return V[] */
function iterator_to_array($array, ...$more) {}

/** @template V
 * @param V[] $array
 * @return V */
function array_first($array) {}
/** @template V
 * @param V[] $array
 * @return V */
function array_last($array) {}
/** @template V
 * @param V[] $array
 * @return V */
function array_pop($array) {}
/** @template V
 * @param V[] $array
 * @return V */
function array_shift($array) {}
/** @template V
 * @param V[] $array
 * @return V */
function current($array) {}
/** @template V
 * @param V[] $array
 * @return V */
function end($array) {}
/** @template V
 * @param V[] $array
 * @return V */
function next($array) {}
/** @template V
 * @param V[] $array
 * @return V */
function prev($array) {}
/** @template V
 * @param V[] $array
 * @return V */
function reset($array) {}

/** @template V
 * @param V[] $array
 * @return V[][] */
function array_chunk($array, ...$more) {}

/** @template V
 * @param V[] $array
 * @param callable(V): bool $callback
 * @return V[] */
function array_filter($array, $callback = null, $mode = 0) {}

/** @template V
 * @param V[] $array
 * @param callable(V): bool $callback
 * @return V */
function array_find($array, $callback) {}

/** @template V
 * @param V[] $array
 * @param callable(V): bool $callback */
function array_all($array, $callback) {}
/** @template V
 * @param V[] $array
 * @param callable(V): bool $callback */
function array_any($array, $callback) {}
/** @template V
 * @param V[] $array
 * @param callable(V): bool $callback */
function array_walk($array, $callback) {}

/** @template V
 * @param V[] $array
 * @param callable(V, V): int $callback */
function uasort($array, $callback) {}
/** @template V
 * @param V[] $array
 * @param callable(V, V): int $callback */
function usort($array, $callback) {}
