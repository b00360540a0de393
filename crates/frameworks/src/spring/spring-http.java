package org.springframework.http;

public class HttpEntity<T> { public T getBody(); }
public class RequestEntity<T> extends HttpEntity<T> {}
public class ResponseEntity<T> extends HttpEntity<T> {}
