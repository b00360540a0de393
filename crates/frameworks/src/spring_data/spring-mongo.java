package org.springframework.data.mongodb.repository;

import org.springframework.data.repository.*;

public interface MongoRepository<T, Id> extends ListCrudRepository<T, Id>, PagingAndSortingRepository<T, Id> {}
