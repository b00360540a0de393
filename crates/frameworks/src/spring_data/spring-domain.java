package org.springframework.data.domain;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

public interface Slice<T> extends Iterable<T>, org.springframework.data.util.Streamable<T> {
    Stream<T> get();
    List<T> getContent();
    <U> Slice<U> map(Function<T, U> function);
    Stream<T> stream();
    List<T> toList();
}

public interface Page<T> extends Slice<T> { <U> Page<U> map(Function<T, U> function); }
public class PageImpl<T> implements Page<T>, java.io.Serializable {}
