package androidx.lifecycle

import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.Flow

abstract class LiveData<T> {
    val value: T
    fun observe(owner: Any, observer: Observer<T>)
    fun observeForever(observer: Observer<T>)
}
open class MutableLiveData<T>(value: T? = null) : LiveData<T>()
fun interface Observer<T> { fun onChanged(value: T) }

val Any.lifecycleScope: CoroutineScope
val Any.viewModelScope: CoroutineScope
fun <T> Flow<T>.asLiveData(vararg any: Any?): LiveData<T>
fun <T> LiveData<T>.asFlow(): Flow<T>
fun <T, R> LiveData<T>.map(transform: (T) -> R): LiveData<R>
fun <T, R> LiveData<T>.switchMap(transform: (T) -> LiveData<R>): LiveData<R>
