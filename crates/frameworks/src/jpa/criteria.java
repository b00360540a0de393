// The package is added to this, as the library has had two.

public interface Root<X> {
    X $entity;
}

public interface CriteriaQuery<T> {
    <X> Root<X> from(Class<X> entity);
}

public interface CriteriaBuilder {}
