package com.baomidou.mybatisplus.extension.plugins.pagination;

import com.baomidou.mybatisplus.core.metadata.IPage;
import java.util.List;

public class Page<T> implements IPage<T> {
    public static <T> Page<T> of(long number, long size);
    public Page<T> setRecords(List<T> records);
}
