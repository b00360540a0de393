package kotlinx.coroutines.test

import kotlinx.coroutines.CoroutineScope

interface TestScope : CoroutineScope { val backgroundScope: CoroutineScope }

fun TestScope(context: Any? = null): TestScope
fun runTest(context: Any? = null, timeout: Any? = null, testBody: TestScope.() -> Unit)
fun TestScope.runTest(timeout: Any? = null, testBody: TestScope.() -> Unit)
