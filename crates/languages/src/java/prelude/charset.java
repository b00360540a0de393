package java.nio.charset;

public abstract class Charset implements Comparable<Charset> {
    public static Charset defaultCharset();
    public static Charset forName(String name);
    public java.nio.CharBuffer decode(java.nio.ByteBuffer bytes);
    public String displayName();
    public java.nio.ByteBuffer encode(Object text);
    public String name();
}

public final class StandardCharsets {
    public static final Charset ISO_8859_1, US_ASCII, UTF_16, UTF_16BE, UTF_16LE, UTF_8;
}
