package org.springframework.context;

public interface ApplicationContext extends org.springframework.beans.factory.BeanFactory {
    Object getBean(String name);
    <T> T getBean(Class<T> type, Object... arguments);
    <T> T getBean(String name, Class<T> type);
    <T> java.util.Map<String, T> getBeansOfType(Class<T> type, boolean... options);
}

public interface ConfigurableApplicationContext extends ApplicationContext, java.io.Closeable {}
