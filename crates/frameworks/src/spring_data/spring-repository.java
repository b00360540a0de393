package org.springframework.data.repository;

import java.util.*;
import org.springframework.data.domain.*;

public interface Repository<T, Id> {
    T $entity;
}

public interface CrudRepository<T, Id> extends Repository<T, Id> {
    long count();
    void delete(T entity);
    void deleteById(Id id);
    boolean existsById(Id id);
    Iterable<T> findAll();
    Iterable<T> findAllById(Iterable<Id> ids);
    Optional<T> findById(Id id);
    <S extends T> S save(S entity);
    <S extends T> Iterable<S> saveAll(Iterable<S> entities);
}

public interface ListCrudRepository<T, Id> extends CrudRepository<T, Id> {
    List<T> findAll();
    List<T> findAllById(Iterable<Id> ids);
    <S extends T> List<S> saveAll(Iterable<S> entities);
}

public interface PagingAndSortingRepository<T, Id> extends CrudRepository<T, Id> {
    Page<T> findAll(Pageable page);
    List<T> findAll(Sort order);
}
