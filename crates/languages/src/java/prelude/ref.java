package java.lang.ref;

public abstract class Reference<T> { public T get(); }
public class PhantomReference<T> extends Reference<T> {}
public class SoftReference<T> extends Reference<T> { public SoftReference(T value, Object... queue) {} }
public class WeakReference<T> extends Reference<T> { public WeakReference(T value, Object... queue) {} }
public class ReferenceQueue<T> { public Reference<T> poll(); }
