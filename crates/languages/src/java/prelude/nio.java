package java.nio;

public abstract class Buffer {
    public int capacity();
    public int limit();
    public int position();
    public int remaining();
}

public abstract class ByteBuffer extends Buffer implements Comparable<ByteBuffer> {
    public static ByteBuffer allocate(int capacity);
    public static ByteBuffer wrap(byte[] bytes, int... range);
    public byte[] array();
    public ByteBuffer duplicate();
    public byte get();
    public int getInt(int... index);
    public long getLong(int... index);
    public ByteBuffer slice(int... range);
}

public abstract class CharBuffer extends Buffer implements Appendable, CharSequence, Readable {
    public static CharBuffer allocate(int capacity);
    public static CharBuffer wrap(Object... any);
    public char[] array();
}
