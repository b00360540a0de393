package reactor.core.publisher;

import java.util.List;
import java.util.function.*;
import org.reactivestreams.Publisher;

abstract class $Source<T, Self> implements Publisher<T> {
    public Self defaultIfEmpty(T fallback);
    public Self doOnError(Object... any);
    public Self doOnNext(Consumer<T> action);
    public Self filter(Predicate<T> predicate);
    public Self onErrorMap(Object... any);
    public Self switchIfEmpty(Object fallback);
}

public abstract class Mono<T> extends $Source<T, Mono<T>> {
    public static <T> Mono<T> fromCallable(java.util.concurrent.Callable<T> task);
    public static <T> Mono<T> just(T value);
    public T block(Object... timeout);
    public <R> Mono<R> flatMap(Function<T, Mono<R>> function);
    public <R> Flux<R> flatMapMany(Function<T, $Source<R, ?>> function);
    public <R> Mono<R> map(Function<T, R> function);
}

public abstract class Flux<T> extends $Source<T, Flux<T>> {
    public static <T> Flux<T> fromIterable(Iterable<T> items);
    public static <T> Flux<T> just(T... items);
    public Mono<List<T>> collectList();
    public <R> Flux<R> concatMap(Function<T, $Source<R, ?>> function, int... prefetch);
    public <R> Flux<R> flatMap(Function<T, $Source<R, ?>> function, int... concurrency);
    public <R> Flux<R> map(Function<T, R> function);
    public Mono<T> next();
}
