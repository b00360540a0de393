package org.springframework.data.jpa.repository;

import java.util.*;
import org.springframework.data.domain.*;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.data.repository.*;

public interface JpaRepository<T, Id> extends ListCrudRepository<T, Id>, PagingAndSortingRepository<T, Id> {
    T getById(Id id);
    T getOne(Id id);
    T getReferenceById(Id id);
    <S extends T> S saveAndFlush(S entity);
}

public interface JpaSpecificationExecutor<T> {
    long count(Specification<T> filter);
    boolean exists(Specification<T> filter);
    List<T> findAll(Specification<T> filter);
    Page<T> findAll(Specification<T> filter, Pageable page);
    List<T> findAll(Specification<T> filter, Sort order);
    Optional<T> findOne(Specification<T> filter);
}
