package java.lang.reflect;

import java.lang.annotation.Annotation;

public interface Type { default String getTypeName(); }
public interface GenericArrayType extends Type { Type getGenericComponentType(); }
public interface InvocationHandler { Object invoke(Object proxy, Method method, Object[] arguments); }

public interface ParameterizedType extends Type {
    Type[] getActualTypeArguments();
    Type getOwnerType();
    Type getRawType();
}

public interface TypeVariable<D> extends Type, AnnotatedElement {
    Type[] getBounds();
    D getGenericDeclaration();
    String getName();
}

public interface WildcardType extends Type {
    Type[] getLowerBounds();
    Type[] getUpperBounds();
}

public interface AnnotatedElement {
    <A> A getAnnotation(Class<A> type);
    Annotation[] getAnnotations();
    default <A> A[] getAnnotationsByType(Class<A> type);
    default <A> A getDeclaredAnnotation(Class<A> type);
    Annotation[] getDeclaredAnnotations();
    default <A> A[] getDeclaredAnnotationsByType(Class<A> type);
    default boolean isAnnotationPresent(Class<Annotation> type);
}

public interface GenericDeclaration extends AnnotatedElement { TypeVariable<GenericDeclaration>[] getTypeParameters(); }

public interface Member {
    Class<Object> getDeclaringClass();
    int getModifiers();
    String getName();
    boolean isSynthetic();
}

public class AccessibleObject implements AnnotatedElement {}

public final class Field extends AccessibleObject implements Member {
    public Object get(Object owner);
    public Type getGenericType();
    public Class<Object> getType();
}

public abstract class Executable extends AccessibleObject implements Member, GenericDeclaration {
    public Type[] getGenericParameterTypes();
    public int getParameterCount();
    public Parameter[] getParameters();
    public Class<Object>[] getParameterTypes();
}

public final class Method extends Executable {
    public Type getGenericReturnType();
    public Class<Object> getReturnType();
    public boolean isBridge();
    public Object invoke(Object... any);
}

public final class Constructor<T> extends Executable { public T newInstance(Object... any); }

public final class Parameter implements AnnotatedElement {
    public String getName();
    public Class<Object> getType();
}

public class InvocationTargetException extends ReflectiveOperationException {}
