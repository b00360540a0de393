package org.springframework.data.jpa.domain;

import jakarta.persistence.criteria.*;

public interface Specification<T> extends java.io.Serializable {
    default Specification<T> and(Specification<T> other) {}
    static <T> Specification<T> not(Specification<T> filter) {}
    default Specification<T> or(Specification<T> other) {}
    Predicate toPredicate(Root<T> root, CriteriaQuery<?> query, CriteriaBuilder builder);
    static <T> Specification<T> where(Specification<T> filter) {}
}
