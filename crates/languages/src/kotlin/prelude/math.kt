package kotlin.math

val <T : Number> T.absoluteValue: T
fun <T : Number> abs(x: T): T
fun <T : Number> ceil(x: T): T
fun <T : Number> floor(x: T): T
fun <T : Number> round(x: T): T
fun <T : Number> sqrt(x: T): T
fun <T : Number> max(a: T, b: T): T
fun <T : Number> min(a: T, b: T): T
fun <T : Number> T.pow(x: Number): T
fun Number.roundToInt(): Int
fun Number.roundToLong(): Long
