package com.baomidou.mybatisplus.core.conditions.update;

import com.baomidou.mybatisplus.core.conditions.AbstractWrapper;

public class UpdateWrapper<T> extends AbstractWrapper<T, String, UpdateWrapper<T>> {
    T $row;
    public LambdaUpdateWrapper<T> lambda();
}

public class LambdaUpdateWrapper<T> extends AbstractWrapper<T, Object, LambdaUpdateWrapper<T>> {}
