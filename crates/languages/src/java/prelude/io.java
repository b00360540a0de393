package java.io;

public interface Closeable extends AutoCloseable {}
public interface Flushable { void flush(); }
public interface Serializable {}
public interface FileFilter { boolean accept(File file); }
public interface FilenameFilter { boolean accept(File folder, String name); }

public class File implements Comparable<File>, Serializable {
    public static final String separator, pathSeparator;
    public static final char separatorChar;
    public static File createTempFile(Object... any);
    public boolean createNewFile();
    public boolean delete();
    public boolean exists();
    public File getAbsoluteFile();
    public String getAbsolutePath();
    public File getCanonicalFile();
    public String getCanonicalPath();
    public String getName();
    public String getParent();
    public File getParentFile();
    public String getPath();
    public boolean isDirectory();
    public boolean isFile();
    public long lastModified();
    public long length();
    public File[] listFiles(Object... filter);
    public java.nio.file.Path toPath();
    public java.net.URI toURI();
}

public abstract class InputStream implements Closeable {
    public int available();
    public abstract int read();
    public int read(byte[] buffer);
    public int read(byte[] buffer, int start, int length);
    public byte[] readAllBytes();
    public long skip(long count);
}

public class ByteArrayInputStream extends InputStream {}
public class FileInputStream extends InputStream {}
public class FilterInputStream extends InputStream { protected InputStream in; }
public class BufferedInputStream extends FilterInputStream {}

public abstract class OutputStream implements Closeable, Flushable {
    public abstract void write(int value);
    public void write(byte[] buffer);
    public void write(byte[] buffer, int start, int length);
}

public class ByteArrayOutputStream extends OutputStream {
    public int size();
    public byte[] toByteArray();
    public String toString(Object charset);
}

public class FileOutputStream extends OutputStream {}
public class FilterOutputStream extends OutputStream { protected OutputStream out; }
public class BufferedOutputStream extends FilterOutputStream {}
public class PrintStream extends FilterOutputStream implements Appendable {}

public abstract class Reader implements Readable, Closeable {
    public int read();
    public int read(char[] buffer);
    public abstract int read(char[] buffer, int start, int length);
}

public class BufferedReader extends Reader {
    public java.util.stream.Stream<String> lines();
    public String readLine();
}

public class CharArrayReader extends Reader {}
public class InputStreamReader extends Reader {}
public class FileReader extends InputStreamReader {}
public class StringReader extends Reader {}

public abstract class Writer implements Appendable, Closeable, Flushable {
    public void write(int letter);
    public void write(char[] buffer);
    public abstract void write(char[] buffer, int start, int length);
    public void write(String text);
    public void write(String text, int start, int length);
}

public class BufferedWriter extends Writer {}
public class CharArrayWriter extends Writer { public char[] toCharArray(); }
public class OutputStreamWriter extends Writer {}
public class FileWriter extends OutputStreamWriter {}
public class PrintWriter extends Writer {}
public class StringWriter extends Writer { public StringBuffer getBuffer(); }

public class IOException extends Exception {}
public class EOFException extends IOException {}
public class FileNotFoundException extends IOException {}
public class UnsupportedEncodingException extends IOException {}
public class UncheckedIOException extends RuntimeException {}
