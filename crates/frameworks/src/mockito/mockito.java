package org.mockito;

public class ArgumentMatchers {
    public static <T> T any();
    public static <T> T any(Class<T> type);
    public static boolean anyBoolean();
    public static double anyDouble();
    public static int anyInt();
    public static long anyLong();
    public static String anyString();
    public static <T> T argThat(ArgumentMatcher<T> matcher);
    public static <T> T eq(T value);
    public static <T> T isA(Class<T> type);
    public static <T> T same(T value);
}

public interface ArgumentMatcher<T> { boolean matches(T argument); }

public class Mockito extends ArgumentMatchers {
    public static $Stubber doAnswer(Answer answer);
    public static $Stubber doCallRealMethod();
    public static $Stubber doNothing();
    public static $Stubber doReturn(Object... values);
    public static $Stubber doThrow(Object... failures);
    public static InOrder inOrder(Object... mocks);
    public static <T> T mock(Class<T> type, Object... settings);
    public static <T> T spy(T value);
    public static <T> T spy(Class<T> type);
    public static <T> T verify(T mock, Object... mode);
}

public class BDDMockito extends Mockito {
    public interface Then<T> { T should(Object... mode); }

    public static <T> Then<T> then(T mock);
}

interface $Stubber { <T> T when(T mock); }
public interface InOrder { <T> T verify(T mock, Object... mode); }

public class ArgumentCaptor<T> {
    public static <T> ArgumentCaptor<T> forClass(Class<T> type);
    public T capture();
    public java.util.List<T> getAllValues();
    public T getValue();
}
