package androidx.compose.runtime.saveable

fun <T> rememberSaveable(vararg any: Any?, init: () -> T): T
