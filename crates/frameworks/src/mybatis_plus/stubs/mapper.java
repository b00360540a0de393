package com.baomidou.mybatisplus.core.mapper;

import com.baomidou.mybatisplus.core.conditions.Wrapper;
import com.baomidou.mybatisplus.core.metadata.IPage;
import java.util.*;

public interface BaseMapper<T> {
    int delete(Wrapper<T> filter);
    int deleteById(Object id);
    int insert(T row);
    List<T> selectBatchIds(Collection<?> ids);
    T selectById(Object id);
    List<T> selectByIds(Collection<?> ids);
    List<T> selectByMap(Map<String, Object> columns);
    Long selectCount(Wrapper<T> filter);
    List<T> selectList(Wrapper<T> filter);
    List<T> selectList(IPage<T> page, Wrapper<T> filter);
    T selectOne(Wrapper<T> filter);
    T selectOne(Wrapper<T> filter, boolean strict);
    <P extends IPage<T>> P selectPage(P page, Wrapper<T> filter);
    int update(Wrapper<T> changes);
    int update(T row, Wrapper<T> filter);
    int updateById(T row);
}
