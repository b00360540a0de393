package java.util.regex;

public final class Pattern implements java.io.Serializable {
    public static Pattern compile(String pattern, int... flags);
    public static String quote(String text);
    public Matcher matcher(CharSequence text);
    public String pattern();
    public String[] split(CharSequence text, int... limit);
}

public interface MatchResult {
    int end(Object... group);
    String group(Object... group);
    int start(Object... group);
}

public final class Matcher implements MatchResult {
    public boolean find(int... start);
    public boolean matches();
    public String replaceAll(Object replacement);
    public String replaceFirst(Object replacement);
}
