package androidx.compose.ui.test.junit4

class AndroidComposeTestRule<R, A> { val activity: A }

fun <A> createAndroidComposeRule(vararg any: Any?): AndroidComposeTestRule<Any, A>
