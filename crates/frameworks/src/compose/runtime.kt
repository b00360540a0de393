package androidx.compose.runtime

import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.Flow

interface State<T> {
    val value: T
    fun getValue(owner: Any?, property: Any?): T
}
interface MutableState<T> : State<T> {
    fun component1(): T
    fun component2(): (T) -> Unit
}
interface ProduceStateScope<T> : MutableState<T>, CoroutineScope
abstract class CompositionLocal<T> { val current: T }
abstract class ProvidableCompositionLocal<T> : CompositionLocal<T>()

fun <T> mutableStateOf(value: T, policy: Any? = null): MutableState<T>
fun mutableFloatStateOf(value: Float): MutableState<Float>
fun mutableIntStateOf(value: Int): MutableState<Int>
fun mutableLongStateOf(value: Long): MutableState<Long>
fun <T> mutableStateListOf(vararg elements: T): List<T>
fun <K, V> mutableStateMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <T> derivedStateOf(policy: Any? = null, calculation: () -> T): State<T>
fun <T> produceState(initialValue: T, vararg any: Any?, producer: ProduceStateScope<T>.() -> Unit): State<T>
fun <T> remember(vararg any: Any?, calculation: () -> T): T
fun <T> rememberUpdatedState(newValue: T): State<T>
fun rememberCoroutineScope(): CoroutineScope
fun <T> snapshotFlow(block: () -> T): Flow<T>
fun <T> Flow<T>.collectAsState(initial: T? = null, context: Any? = null): State<T>
fun <T> compositionLocalOf(policy: Any? = null, defaultFactory: () -> T): ProvidableCompositionLocal<T>
fun <T> staticCompositionLocalOf(defaultFactory: () -> T): ProvidableCompositionLocal<T>
fun CompositionLocalProvider(vararg any: Any?, content: () -> Unit)
fun LaunchedEffect(vararg any: Any?, block: CoroutineScope.() -> Unit)
