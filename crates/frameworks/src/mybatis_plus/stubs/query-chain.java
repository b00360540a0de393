package com.baomidou.mybatisplus.extension.conditions.query;

import com.baomidou.mybatisplus.core.conditions.AbstractWrapper;
import com.baomidou.mybatisplus.core.metadata.IPage;
import java.util.*;

public interface ChainQuery<T> {
    Long count();
    boolean exists();
    List<T> list();
    T one();
    Optional<T> oneOpt();
    <P extends IPage<T>> P page(P page);
}

public class QueryChainWrapper<T> extends AbstractWrapper<T, String, QueryChainWrapper<T>> implements ChainQuery<T> {
    T $row;
}

public class LambdaQueryChainWrapper<T> extends AbstractWrapper<T, Object, LambdaQueryChainWrapper<T>>
    implements ChainQuery<T> {}
