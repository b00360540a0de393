package kotlin.properties

fun interface ReadOnlyProperty<in T, out V> {
    fun getValue(thisRef: T, property: kotlin.reflect.KProperty<*>): V
}

interface ReadWriteProperty<in T, V> : ReadOnlyProperty<T, V> {
    override fun getValue(thisRef: T, property: kotlin.reflect.KProperty<*>): V
    fun setValue(thisRef: T, property: kotlin.reflect.KProperty<*>, value: V)
}

fun interface PropertyDelegateProvider<in T, out D> {
    fun provideDelegate(thisRef: T, property: kotlin.reflect.KProperty<*>): D
}

object Delegates {
    fun <T> notNull(): ReadWriteProperty<Any?, T>
    fun <T> observable(initialValue: T, onChange: (Any, T, T) -> Unit): ReadWriteProperty<Any?, T>
    fun <T> vetoable(initialValue: T, onChange: (Any, T, T) -> Boolean): ReadWriteProperty<Any?, T>
}
