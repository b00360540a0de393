package kotlinx.coroutines

interface CoroutineScope
interface Job : kotlin.coroutines.CoroutineContext
interface Deferred<T> : Job { fun await(): T }
interface CompletableDeferred<T> : Deferred<T>

fun CoroutineScope(context: Any): CoroutineScope
fun MainScope(): CoroutineScope
fun <T> CompletableDeferred(value: T? = null): CompletableDeferred<T>
fun CoroutineScope.launch(context: Any? = null, start: Any? = null, block: CoroutineScope.() -> Unit): Job
fun <T> CoroutineScope.async(context: Any? = null, start: Any? = null, block: CoroutineScope.() -> T): Deferred<T>
fun <T> Collection<Deferred<T>>.awaitAll(): List<T>
fun <T> awaitAll(vararg deferreds: Deferred<T>): List<T>
fun <T> coroutineScope(block: CoroutineScope.() -> T): T
fun <T> supervisorScope(block: CoroutineScope.() -> T): T
fun <T> runBlocking(context: Any? = null, block: CoroutineScope.() -> T): T
fun <T> withContext(context: Any, block: CoroutineScope.() -> T): T
fun <T> withTimeout(timeMillis: Any, block: CoroutineScope.() -> T): T
fun <T> withTimeoutOrNull(timeMillis: Any, block: CoroutineScope.() -> T): T
