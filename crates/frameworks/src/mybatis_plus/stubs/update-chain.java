package com.baomidou.mybatisplus.extension.conditions.update;

import com.baomidou.mybatisplus.core.conditions.AbstractWrapper;

public class UpdateChainWrapper<T> extends AbstractWrapper<T, String, UpdateChainWrapper<T>> {
    T $row;
}

public class LambdaUpdateChainWrapper<T> extends AbstractWrapper<T, Object, LambdaUpdateChainWrapper<T>> {}
