package kotlin.time

class Duration : Comparable<Duration> {
    val inWholeMilliseconds: Long
    val inWholeNanoseconds: Long
    val inWholeSeconds: Long
    fun plus(other: Duration): Duration
    fun minus(other: Duration): Duration
    fun times(scale: Number): Duration

    companion object {
        val ZERO: Duration
        val INFINITE: Duration
        val Number.nanoseconds: Duration
        val Number.milliseconds: Duration
        val Number.seconds: Duration
        val Number.minutes: Duration
        val Number.hours: Duration
        val Number.days: Duration
    }
}

fun measureTime(block: () -> Unit): Duration
