package kotlinx.coroutines.channels

interface SendChannel<in E>
interface ReceiveChannel<E> {
    fun receive(): E
    fun iterator(): Iterator<E>
}
interface Channel<E> : SendChannel<E>, ReceiveChannel<E>
interface ProducerScope<in E> : kotlinx.coroutines.CoroutineScope, SendChannel<E>

fun <E> Channel(capacity: Int = 0, onBufferOverflow: Any? = null, onUndeliveredElement: (E) -> Unit = {}): Channel<E>
fun <E> ReceiveChannel<E>.consumeEach(action: (E) -> Unit)
