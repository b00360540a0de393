package java.util.concurrent;

import java.io.Serializable;
import java.util.*;
import java.util.function.*;

public interface Callable<V> { V call(); }
public interface Executor { void execute(Runnable task); }
public interface ThreadFactory { Thread newThread(Runnable task); }

public interface Future<V> {
    boolean cancel(boolean interrupt);
    V get();
    V get(long timeout, TimeUnit unit);
    boolean isCancelled();
    boolean isDone();
}

public interface ScheduledFuture<V> extends Future<V> {}
public class FutureTask<V> implements Future<V>, Runnable { public FutureTask(Callable<V> task) {} }

public interface ExecutorService extends Executor, AutoCloseable {
    <T> List<Future<T>> invokeAll(Collection<Callable<T>> tasks, Object... timeout);
    void shutdown();
    <T> Future<T> submit(Callable<T> task);
    Future<Object> submit(Runnable task);
}

public interface ScheduledExecutorService extends ExecutorService {}
public class ThreadPoolExecutor implements ExecutorService {}

public class Executors {
    public static ExecutorService newCachedThreadPool(Object... any);
    public static ExecutorService newFixedThreadPool(Object... any);
    public static ScheduledExecutorService newScheduledThreadPool(Object... any);
    public static ExecutorService newSingleThreadExecutor(Object... any);
    public static ScheduledExecutorService newSingleThreadScheduledExecutor(Object... any);
}

public interface CompletionStage<T> {
    CompletableFuture<T> exceptionally(Function<Throwable, T> function);
    CompletableFuture<T> exceptionallyCompose(Function<Throwable, CompletionStage<T>> function);
    <U> CompletableFuture<U> handle(BiFunction<T, Throwable, U> function);
    <U> CompletableFuture<U> handleAsync(BiFunction<T, Throwable, U> function, Executor... executor);
    CompletableFuture<Void> thenAccept(Consumer<T> action);
    CompletableFuture<Void> thenAcceptAsync(Consumer<T> action, Executor... executor);
    <U> CompletableFuture<U> thenApply(Function<T, U> function);
    <U> CompletableFuture<U> thenApplyAsync(Function<T, U> function, Executor... executor);
    <U, V> CompletableFuture<V> thenCombine(CompletionStage<U> other, BiFunction<T, U, V> function);
    <U> CompletableFuture<U> thenCompose(Function<T, CompletionStage<U>> function);
    <U> CompletableFuture<U> thenComposeAsync(Function<T, CompletionStage<U>> function, Executor... executor);
    CompletableFuture<Void> thenRun(Runnable action);
    CompletableFuture<T> toCompletableFuture();
    CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action);
    CompletableFuture<T> whenCompleteAsync(BiConsumer<T, Throwable> action, Executor... executor);
}

public class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
    public static CompletableFuture<Void> allOf(Object... futures);
    public static <U> CompletableFuture<U> completedFuture(U value);
    public static <U> CompletableFuture<U> failedFuture(Throwable failure);
    public static CompletableFuture<Void> runAsync(Runnable task, Executor... executor);
    public static <U> CompletableFuture<U> supplyAsync(Supplier<U> supplier, Executor... executor);
    public boolean complete(T value);
    public T getNow(T fallback);
    public T join();
    public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit);
}

public interface BlockingQueue<E> extends Queue<E> {
    E poll(long timeout, TimeUnit unit);
    void put(E item);
    E take();
}

public interface BlockingDeque<E> extends BlockingQueue<E>, Deque<E> {}
public class ArrayBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {}
public class LinkedBlockingDeque<E> extends AbstractQueue<E> implements BlockingDeque<E>, Serializable {}
public class LinkedBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {}
public class PriorityBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {}
public class ConcurrentLinkedDeque<E> extends AbstractCollection<E> implements Deque<E>, Serializable {}
public class ConcurrentLinkedQueue<E> extends AbstractQueue<E> implements Serializable {}
public class ConcurrentSkipListSet<E> extends AbstractSet<E> implements NavigableSet<E>, Serializable {}
public class CopyOnWriteArrayList<E> implements List<E>, RandomAccess, Serializable {}
public class CopyOnWriteArraySet<E> extends AbstractSet<E> implements Serializable {}

public interface ConcurrentMap<K, V> extends Map<K, V> {}
public interface ConcurrentNavigableMap<K, V> extends ConcurrentMap<K, V>, NavigableMap<K, V> {}
public class ConcurrentSkipListMap<K, V> extends AbstractMap<K, V> implements ConcurrentNavigableMap<K, V> {}

public class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable {
    public static <K> Set<K> newKeySet(int... capacity);
}

public enum TimeUnit {
    NANOSECONDS, MICROSECONDS, MILLISECONDS, SECONDS, MINUTES, HOURS, DAYS;
    public long toMillis(long amount);
    public long toNanos(long amount);
    public long toSeconds(long amount);
}

public class ExecutionException extends Exception {}
public class TimeoutException extends Exception {}
