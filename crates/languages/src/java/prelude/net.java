package java.net;

abstract class Address implements java.io.Serializable {
    public String getHost();
    public String getPath();
    public int getPort();
    public String getQuery();
}

public final class URI extends Address implements Comparable<URI> {
    public static URI create(String text);
    public String getScheme();
    public URI resolve(Object other);
    public URL toURL();
}

public final class URL extends Address {
    public String getFile();
    public String getProtocol();
    public java.io.InputStream openStream();
    public String toExternalForm();
    public URI toURI();
}

public class MalformedURLException extends java.io.IOException {}
public class URISyntaxException extends Exception {}
