package com.baomidou.mybatisplus.core.toolkit;

import com.baomidou.mybatisplus.core.conditions.query.*;
import com.baomidou.mybatisplus.core.conditions.update.*;

public final class Wrappers {
    public static <T> LambdaQueryWrapper<T> lambdaQuery();
    public static <T> LambdaQueryWrapper<T> lambdaQuery(T row);
    public static <T> LambdaQueryWrapper<T> lambdaQuery(Class<T> type);
    public static <T> LambdaUpdateWrapper<T> lambdaUpdate();
    public static <T> LambdaUpdateWrapper<T> lambdaUpdate(T row);
    public static <T> LambdaUpdateWrapper<T> lambdaUpdate(Class<T> type);
    public static <T> QueryWrapper<T> query();
    public static <T> QueryWrapper<T> query(T row);
    public static <T> QueryWrapper<T> query(Class<T> type);
    public static <T> UpdateWrapper<T> update();
    public static <T> UpdateWrapper<T> update(T row);
    public static <T> UpdateWrapper<T> update(Class<T> type);
}
