package com.baomidou.mybatisplus.extension.service;

import com.baomidou.mybatisplus.core.conditions.Wrapper;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.baomidou.mybatisplus.core.metadata.IPage;
import com.baomidou.mybatisplus.extension.conditions.query.*;
import com.baomidou.mybatisplus.extension.conditions.update.*;
import java.util.*;

public interface IService<T> {
    BaseMapper<T> getBaseMapper();
    T getById(Object id);
    T getOne(Wrapper<T> filter);
    T getOne(Wrapper<T> filter, boolean strict);
    Optional<T> getOneOpt(Wrapper<T> filter);
    Optional<T> getOptById(Object id);
    LambdaQueryChainWrapper<T> lambdaQuery();
    LambdaUpdateChainWrapper<T> lambdaUpdate();
    List<T> list();
    List<T> list(Wrapper<T> filter);
    List<T> list(IPage<T> page);
    List<T> list(IPage<T> page, Wrapper<T> filter);
    List<T> listByIds(Collection<?> ids);
    List<T> listByMap(Map<String, Object> columns);
    <P extends IPage<T>> P page(P page);
    <P extends IPage<T>> P page(P page, Wrapper<T> filter);
    QueryChainWrapper<T> query();
    UpdateChainWrapper<T> update();
    boolean update(Wrapper<T> changes);
    boolean update(T row, Wrapper<T> filter);
}
