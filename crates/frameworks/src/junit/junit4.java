package org.junit;

public class Assert {
    public static <T> T assertThrows(Class<T> type, Runnable code);
    public static <T> T assertThrows(String message, Class<T> type, Runnable code);
}
