package com.baomidou.mybatisplus.core.metadata;

import java.util.List;
import java.util.function.Function;

public interface IPage<T> extends java.io.Serializable {
    <R> IPage<R> convert(Function<? super T, ? extends R> function);
    List<T> getRecords();
    long getTotal();
    IPage<T> setRecords(List<T> records);
}
