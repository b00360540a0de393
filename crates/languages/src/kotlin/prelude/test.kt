package kotlin.test

fun <T> assertFailsWith(message: String? = null, block: () -> Unit): T
fun <T> assertFailsWith(exceptionClass: kotlin.reflect.KClass<T>, message: String? = null, block: () -> Unit): T
fun assertFails(message: String? = null, block: () -> Unit): Throwable
fun <T> assertIs(value: Any?, message: String? = null): T
fun <T> assertNotNull(actual: T, message: String? = null, block: (T) -> Unit = {}): T
fun fail(message: String? = null, cause: Throwable? = null): Nothing
