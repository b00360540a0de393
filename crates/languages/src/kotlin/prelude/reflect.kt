package kotlin.reflect

typealias KClass<T> = `$Class`<T>

fun <T> KClass<T>.cast(value: Any?): T
fun <T> KClass<T>.safeCast(value: Any?): T
