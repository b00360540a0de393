package kotlinx.coroutines.sync

interface Mutex
interface Semaphore

fun Mutex(locked: Boolean = false): Mutex
fun Semaphore(permits: Int, acquiredPermits: Int = 0): Semaphore
fun <T> Mutex.withLock(owner: Any? = null, action: () -> T): T
fun <T> Semaphore.withPermit(action: () -> T): T
