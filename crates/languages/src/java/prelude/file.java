package java.nio.file;

import java.io.*;
import java.util.List;
import java.util.stream.Stream;

public interface Path extends Comparable<Path>, Iterable<Path> {
    static Path of(Object... any);
    Path getFileName();
    Path getParent();
    Path normalize();
    Path relativize(Path other);
    Path resolve(Object other);
    Path toAbsolutePath();
    File toFile();
    java.net.URI toUri();
}

public final class Paths { public static Path get(Object... any); }

public final class Files {
    public static Path createTempDirectory(Object... any);
    public static Path createTempFile(Object... any);
    public static boolean exists(Object... any);
    public static Stream<String> lines(Object... any);
    public static Stream<Path> list(Path folder);
    public static BufferedReader newBufferedReader(Object... any);
    public static BufferedWriter newBufferedWriter(Object... any);
    public static InputStream newInputStream(Object... any);
    public static OutputStream newOutputStream(Object... any);
    public static byte[] readAllBytes(Path file);
    public static List<String> readAllLines(Object... any);
    public static String readString(Object... any);
    public static long size(Path file);
    public static Stream<Path> walk(Object... any);
}
