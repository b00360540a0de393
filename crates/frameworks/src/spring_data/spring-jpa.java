package org.springframework.data.jpa.repository;

import org.springframework.data.repository.*;

public interface JpaRepository<T, Id> extends ListCrudRepository<T, Id>, PagingAndSortingRepository<T, Id> {
    T getById(Id id);
    T getOne(Id id);
    T getReferenceById(Id id);
    <S extends T> S saveAndFlush(S entity);
}
