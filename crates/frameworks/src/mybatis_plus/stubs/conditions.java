package com.baomidou.mybatisplus.core.conditions;

import java.util.function.Consumer;

public abstract class Wrapper<T> {
    public T getEntity();
}

// One parent stands for the several that the library has.
public abstract class AbstractWrapper<T, Column, Self> extends Wrapper<T> {
    public Self allEq(Object... arguments);
    public Self apply(Object... arguments);
    public Self between(Object... arguments);
    public Self eq(Object... arguments);
    public Self exists(Object... arguments);
    public Self ge(Object... arguments);
    public Self groupBy(Object... arguments);
    public Self gt(Object... arguments);
    public Self having(Object... arguments);
    public Self in(Object... arguments);
    public Self inSql(Object... arguments);
    public Self isNotNull(Object... arguments);
    public Self isNull(Object... arguments);
    public Self last(Object... arguments);
    public Self le(Object... arguments);
    public Self like(Object... arguments);
    public Self likeLeft(Object... arguments);
    public Self likeRight(Object... arguments);
    public Self lt(Object... arguments);
    public Self ne(Object... arguments);
    public Self notBetween(Object... arguments);
    public Self notExists(Object... arguments);
    public Self notIn(Object... arguments);
    public Self notInSql(Object... arguments);
    public Self notLike(Object... arguments);
    public Self orderBy(Object... arguments);
    public Self orderByAsc(Object... arguments);
    public Self orderByDesc(Object... arguments);
    public Self select(Object... arguments);
    public Self set(Object... arguments);
    public Self setSql(Object... arguments);
    public Self and(Consumer<Self> inner);
    public Self and(boolean condition, Consumer<Self> inner);
    public Self nested(Consumer<Self> inner);
    public Self nested(boolean condition, Consumer<Self> inner);
    public Self or(Consumer<Self> inner);
    public Self or(boolean condition, Consumer<Self> inner);
    public Self or();
}
