package app.cash.turbine

import kotlinx.coroutines.flow.Flow

interface ReceiveTurbine<T> {
    fun awaitItem(): T
    fun expectMostRecentItem(): T
}

fun <T> Flow<T>.test(timeout: Any? = null, name: String? = null, validate: ReceiveTurbine<T>.() -> Unit)
fun <T> Flow<T>.testIn(scope: Any, timeout: Any? = null, name: String? = null): ReceiveTurbine<T>
