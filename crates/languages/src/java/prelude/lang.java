// The stubs of this folder keep what decides the type of an expression: supertypes, generics, and
// parameters that take lambdas. `Object...` stands for all overloads that share a return type.
package java.lang;

import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

public class Object {
    public boolean equals(Object other);
    public int hashCode();
    public String toString();
    public final Class<Object> getClass();
    protected Object clone();
    protected void finalize();
    public final void notify();
    public final void notifyAll();
    public final void wait();
    public final void wait(long millis);
    public final void wait(long millis, int nanos);
}

public interface AutoCloseable { void close(); }
public interface Cloneable {}
public interface Comparable<T> { int compareTo(T other); }
public interface Readable { int read(java.nio.CharBuffer buffer); }
public interface Runnable { void run(); }

public interface Iterable<T> {
    Iterator<T> iterator();
    default void forEach(Consumer<T> action);
    default Spliterator<T> spliterator();
}

public interface Appendable {
    Appendable append(CharSequence text);
    Appendable append(CharSequence text, int start, int end);
    Appendable append(char letter);
}

public interface CharSequence {
    int length();
    char charAt(int index);
    CharSequence subSequence(int start, int end);
    default boolean isEmpty();
    default IntStream chars();
    default IntStream codePoints();
}

public final class String implements CharSequence, Comparable<String>, Serializable {
    public static final Comparator<String> CASE_INSENSITIVE_ORDER;
    public static String copyValueOf(Object... any);
    public static String format(Object... any);
    public static String join(Object... any);
    public static String valueOf(Object... any);
    public int codePointAt(int index);
    public int codePointCount(int start, int end);
    public int compareToIgnoreCase(String other);
    public String concat(String other);
    public boolean contains(CharSequence part);
    public boolean contentEquals(CharSequence other);
    public boolean endsWith(String suffix);
    public boolean equalsIgnoreCase(String other);
    public String formatted(Object... any);
    public byte[] getBytes(Object... any);
    public int indexOf(Object... any);
    public String intern();
    public boolean isBlank();
    public int lastIndexOf(Object... any);
    public Stream<String> lines();
    public boolean matches(String pattern);
    public boolean regionMatches(Object... any);
    public String repeat(int count);
    public String replace(Object... any);
    public String replaceAll(String pattern, String replacement);
    public String replaceFirst(String pattern, String replacement);
    public String[] split(Object... any);
    public boolean startsWith(Object... any);
    public String strip();
    public String stripLeading();
    public String stripTrailing();
    public String substring(Object... any);
    public char[] toCharArray();
    public String toLowerCase(Object... any);
    public String toUpperCase(Object... any);
    public <R> R transform(Function<String, R> function);
    public String trim();
}

abstract class AbstractStringBuilder<Self> implements Appendable, CharSequence, Serializable {
    public Self append(Object value);
    public Self append(CharSequence text);
    public Self append(char letter);
    public Self append(CharSequence text, int start, int end);
    public Self append(char[] text, int start, int length);
    public Self appendCodePoint(int codePoint);
    public Self delete(int start, int end);
    public Self deleteCharAt(int index);
    public int indexOf(Object... any);
    public Self insert(Object... any);
    public int lastIndexOf(Object... any);
    public Self replace(int start, int end, String text);
    public Self reverse();
    public String substring(Object... any);
}

public final class StringBuilder extends AbstractStringBuilder<StringBuilder> {}
public final class StringBuffer extends AbstractStringBuilder<StringBuffer> {}

public abstract class Number implements Serializable {
    public byte byteValue();
    public short shortValue();
    public abstract int intValue();
    public abstract long longValue();
    public abstract float floatValue();
    public abstract double doubleValue();
}

public final class Boolean implements Comparable<Boolean>, Serializable {
    public static final Boolean TRUE, FALSE;
    public static final Class<Boolean> TYPE;
    public static int compare(boolean left, boolean right);
    public static boolean parseBoolean(String text);
    public static String toString(boolean value);
    public static Boolean valueOf(Object... any);
    public boolean booleanValue();
}

public final class Character implements Comparable<Character>, Serializable {
    public static final char MIN_VALUE, MAX_VALUE;
    public static final Class<Character> TYPE;
    public static int charCount(int codePoint);
    public static int digit(int letter, int radix);
    public static boolean isDigit(int letter);
    public static boolean isLetter(int letter);
    public static boolean isLetterOrDigit(int letter);
    public static boolean isLowerCase(int letter);
    public static boolean isUpperCase(int letter);
    public static boolean isWhitespace(int letter);
    public static char[] toChars(int codePoint);
    public static char toLowerCase(char letter);
    public static int toLowerCase(int codePoint);
    public static String toString(int letter);
    public static char toUpperCase(char letter);
    public static int toUpperCase(int codePoint);
    public static Character valueOf(char letter);
    public char charValue();
}

public final class Byte extends Number implements Comparable<Byte> {
    public static final byte MIN_VALUE, MAX_VALUE;
    public static final int BYTES, SIZE;
    public static final Class<Byte> TYPE;
    public static byte parseByte(Object... any);
    public static String toString(byte value);
    public static Byte valueOf(Object... any);
}

public final class Short extends Number implements Comparable<Short> {
    public static final short MIN_VALUE, MAX_VALUE;
    public static final int BYTES, SIZE;
    public static final Class<Short> TYPE;
    public static short parseShort(Object... any);
    public static String toString(short value);
    public static Short valueOf(Object... any);
}

public final class Integer extends Number implements Comparable<Integer> {
    public static final int MIN_VALUE, MAX_VALUE, BYTES, SIZE;
    public static final Class<Integer> TYPE;
    public static int compare(int left, int right);
    public static Integer decode(String text);
    public static int max(int left, int right);
    public static int min(int left, int right);
    public static int parseInt(Object... any);
    public static int sum(int left, int right);
    public static String toHexString(int value);
    public static String toString(int value, int... radix);
    public static Integer valueOf(Object... any);
}

public final class Long extends Number implements Comparable<Long> {
    public static final long MIN_VALUE, MAX_VALUE;
    public static final int BYTES, SIZE;
    public static final Class<Long> TYPE;
    public static int compare(long left, long right);
    public static Long decode(String text);
    public static long max(long left, long right);
    public static long min(long left, long right);
    public static long parseLong(Object... any);
    public static long sum(long left, long right);
    public static String toHexString(long value);
    public static String toString(long value, int... radix);
    public static Long valueOf(Object... any);
}

public final class Float extends Number implements Comparable<Float> {
    public static final float MIN_VALUE, MAX_VALUE, MIN_NORMAL, NaN, NEGATIVE_INFINITY, POSITIVE_INFINITY;
    public static final Class<Float> TYPE;
    public static int compare(float left, float right);
    public static int floatToIntBits(float value);
    public static float intBitsToFloat(int bits);
    public static boolean isInfinite(float... value);
    public static boolean isNaN(float... value);
    public static float parseFloat(String text);
    public static String toString(float value);
    public static Float valueOf(Object... any);
}

public final class Double extends Number implements Comparable<Double> {
    public static final double MIN_VALUE, MAX_VALUE, MIN_NORMAL, NaN, NEGATIVE_INFINITY, POSITIVE_INFINITY;
    public static final Class<Double> TYPE;
    public static int compare(double left, double right);
    public static long doubleToLongBits(double value);
    public static long doubleToRawLongBits(double value);
    public static boolean isInfinite(double... value);
    public static boolean isNaN(double... value);
    public static double longBitsToDouble(long bits);
    public static double parseDouble(String text);
    public static double sum(double left, double right);
    public static String toString(double value);
    public static Double valueOf(Object... any);
}

public final class Void {}

public final class Math {
    public static final double E, PI;
    public static int abs(int value);
    public static long abs(long value);
    public static float abs(float value);
    public static double abs(double value);
    public static int max(int left, int right);
    public static long max(long left, long right);
    public static float max(float left, float right);
    public static double max(double left, double right);
    public static int min(int left, int right);
    public static long min(long left, long right);
    public static float min(float left, float right);
    public static double min(double left, double right);
    public static int round(float value);
    public static long round(double value);
    public static int toIntExact(long value);
    public static double ceil(double value);
    public static double cos(double value);
    public static double exp(double value);
    public static double floor(double value);
    public static double log(double value);
    public static double pow(double base, double exponent);
    public static double random();
    public static double sin(double value);
    public static double sqrt(double value);
}

public abstract class Enum<E> implements Comparable<E>, Serializable {
    public static E[] values();
    public static E valueOf(String name);
    public static <T> T valueOf(Class<T> type, String name);
    public final Class<E> getDeclaringClass();
    public final String name();
    public final int ordinal();
}

public final class Class<T> implements Type, GenericDeclaration, Serializable {
    public static Class<Object> forName(Object... any);
    public <U> Class<U> asSubclass(Class<U> type);
    public T cast(Object value);
    public String getCanonicalName();
    public ClassLoader getClassLoader();
    public Class<Object> getComponentType();
    public Constructor<T> getConstructor(Object... any);
    public Constructor<Object>[] getConstructors();
    public Constructor<T> getDeclaredConstructor(Object... any);
    public Constructor<Object>[] getDeclaredConstructors();
    public Field getDeclaredField(String name);
    public Field[] getDeclaredFields();
    public Method getDeclaredMethod(Object... any);
    public Method[] getDeclaredMethods();
    public Class<Object> getDeclaringClass();
    public Class<Object> getEnclosingClass();
    public T[] getEnumConstants();
    public Field getField(String name);
    public Field[] getFields();
    public Type[] getGenericInterfaces();
    public Type getGenericSuperclass();
    public Class<Object>[] getInterfaces();
    public Method getMethod(Object... any);
    public Method[] getMethods();
    public int getModifiers();
    public String getName();
    public Package getPackage();
    public String getPackageName();
    public java.net.URL getResource(String name);
    public InputStream getResourceAsStream(String name);
    public String getSimpleName();
    public Class<Object> getSuperclass();
    public boolean isArray();
    public boolean isAssignableFrom(Class<Object> other);
    public boolean isEnum();
    public boolean isInstance(Object value);
    public boolean isInterface();
    public boolean isPrimitive();
    public T newInstance();
}

public class Package { public String getName(); }

public abstract class ClassLoader {
    public ClassLoader getParent();
    public java.net.URL getResource(String name);
    public InputStream getResourceAsStream(String name);
    public Class<Object> loadClass(Object... any);
}

public class ThreadLocal<T> {
    public static <S> ThreadLocal<S> withInitial(Supplier<S> supplier);
    public T get();
    protected T initialValue();
    public void set(T value);
}

public class InheritableThreadLocal<T> extends ThreadLocal<T> {}

public class Thread implements Runnable {
    public static Thread currentThread();
    public ClassLoader getContextClassLoader();
    public long getId();
    public String getName();
    public boolean isAlive();
    public boolean isInterrupted();
    public void run();
    public void start();
}

public final class System {
    public static final InputStream in;
    public static final PrintStream out, err;
    public static long currentTimeMillis();
    public static Map<String, String> getenv();
    public static String getenv(String name);
    public static Properties getProperties();
    public static String getProperty(Object... any);
    public static int identityHashCode(Object value);
    public static String lineSeparator();
    public static long nanoTime();
}

public class Throwable implements Serializable {
    public Throwable fillInStackTrace();
    public Throwable getCause();
    public String getLocalizedMessage();
    public String getMessage();
    public StackTraceElement[] getStackTrace();
    public Throwable[] getSuppressed();
    public Throwable initCause(Throwable cause);
}

public final class StackTraceElement implements Serializable {}
public class Error extends Throwable {}
public class AssertionError extends Error {}
public class Exception extends Throwable {}
public class CloneNotSupportedException extends Exception {}
public class InterruptedException extends Exception {}
public class ReflectiveOperationException extends Exception {}
public class ClassNotFoundException extends ReflectiveOperationException {}
public class IllegalAccessException extends ReflectiveOperationException {}
public class InstantiationException extends ReflectiveOperationException {}
public class NoSuchFieldException extends ReflectiveOperationException {}
public class NoSuchMethodException extends ReflectiveOperationException {}
public class RuntimeException extends Exception {}
public class ArithmeticException extends RuntimeException {}
public class ClassCastException extends RuntimeException {}
public class IllegalArgumentException extends RuntimeException {}
public class IllegalStateException extends RuntimeException {}
public class IndexOutOfBoundsException extends RuntimeException {}
public class NullPointerException extends RuntimeException {}
public class NumberFormatException extends IllegalArgumentException {}
public class SecurityException extends RuntimeException {}
public class UnsupportedOperationException extends RuntimeException {}
