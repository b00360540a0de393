package com.baomidou.mybatisplus.core.conditions.query;

import com.baomidou.mybatisplus.core.conditions.AbstractWrapper;

public class QueryWrapper<T> extends AbstractWrapper<T, String, QueryWrapper<T>> {
    T $row;
    public LambdaQueryWrapper<T> lambda();
}

public class LambdaQueryWrapper<T> extends AbstractWrapper<T, Object, LambdaQueryWrapper<T>> {}
