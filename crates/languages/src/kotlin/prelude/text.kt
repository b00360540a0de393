package kotlin.text

import java.nio.charset.Charset

object Charsets { val UTF_8: Charset; val UTF_16: Charset; val US_ASCII: Charset; val ISO_8859_1: Charset }

class Regex {
    val pattern: String
    fun matches(input: CharSequence): Boolean
    fun containsMatchIn(input: CharSequence): Boolean
    fun find(input: CharSequence, startIndex: Int = 0): MatchResult
    fun findAll(input: CharSequence, startIndex: Int = 0): Sequence<MatchResult>
    fun matchAt(input: CharSequence, index: Int): MatchResult
    fun matchEntire(input: CharSequence): MatchResult
    fun replace(input: CharSequence, replacement: String): String
    fun replace(input: CharSequence, transform: (MatchResult) -> CharSequence): String
    fun split(input: CharSequence, limit: Int = 0): List<String>
}
class MatchGroup(val value: String, val range: IntRange)
interface MatchResult {
    val value: String
    val range: IntRange
    val groups: List<MatchGroup>
    val groupValues: List<String>
    val destructured: List<String>
}

fun buildString(capacity: Int = 0, builderAction: StringBuilder.() -> Unit): String
fun <T : Appendable> T.appendLine(value: Any? = null): T
fun StringBuilder.clear(): StringBuilder

val CharSequence.indices: IntRange
val CharSequence.lastIndex: Int
fun Char.plus(other: String): String
fun CharSequence.getOrNull(index: Int): Char
fun CharSequence.iterator(): Iterator<Char>
fun <C : CharSequence> C.ifBlank(defaultValue: () -> C): C
fun <C : CharSequence> C.ifEmpty(defaultValue: () -> C): C
fun CharSequence.forEach(action: (Char) -> Unit)
fun CharSequence.forEachIndexed(action: (Int, Char) -> Unit)
fun <R> CharSequence.map(transform: (Char) -> R): List<R>
fun <R> CharSequence.fold(initial: R, operation: (R, Char) -> R): R
fun CharSequence.lines(): List<String>
fun CharSequence.lineSequence(): Sequence<String>
fun CharSequence.chunked(size: Int): List<String>
fun CharSequence.toList(): List<Char>
fun CharSequence.split(vararg delimiters: Any, ignoreCase: Boolean = false, limit: Int = 0): List<String>
fun CharSequence.splitToSequence(vararg delimiters: Any, ignoreCase: Boolean = false, limit: Int = 0): Sequence<String>
fun CharSequence.replace(oldValue: Any, newValue: Any, ignoreCase: Boolean = false): String
fun CharSequence.replace(regex: Regex, transform: (MatchResult) -> CharSequence): String
fun CharSequence.replaceFirst(oldValue: Any, newValue: Any, ignoreCase: Boolean = false): String
fun CharSequence.replaceFirstChar(transform: (Char) -> Any): String
fun CharSequence.substring(startIndex: Any, endIndex: Int = 0): String
fun CharSequence.contains(other: CharSequence, ignoreCase: Boolean = false): Boolean
fun CharSequence.contains(char: Char, ignoreCase: Boolean = false): Boolean
fun CharSequence.indexOf(string: Any, startIndex: Int = 0, ignoreCase: Boolean = false): Int
fun CharSequence.lastIndexOf(string: Any, startIndex: Int = 0, ignoreCase: Boolean = false): Int
fun CharSequence.startsWith(prefix: Any, ignoreCase: Boolean = false): Boolean
fun CharSequence.endsWith(suffix: Any, ignoreCase: Boolean = false): Boolean
fun CharSequence.matches(regex: Regex): Boolean
fun String.equals(other: String, ignoreCase: Boolean): Boolean
fun String.format(vararg any: Any?): String
fun String.toRegex(option: Any? = null): Regex
fun String.toByteArray(charset: Charset = Charsets.UTF_8): ByteArray
fun String.encodeToByteArray(): ByteArray
fun String.toCharArray(): CharArray
fun ByteArray.decodeToString(startIndex: Int = 0, endIndex: Int = 0): String
fun ByteArray.toString(charset: Charset): String
fun CharArray.concatToString(startIndex: Int = 0, endIndex: Int = 0): String
fun Char.lowercase(): String
fun Char.uppercase(): String
fun Char.lowercaseChar(): Char
fun Char.uppercaseChar(): Char

fun CharSequence.isBlank(): Boolean
fun CharSequence.isNotBlank(): Boolean
fun CharSequence.isNotEmpty(): Boolean
fun CharSequence.isNullOrBlank(): Boolean
fun CharSequence.isNullOrEmpty(): Boolean
fun CharSequence.toBoolean(): Boolean

fun CharSequence.all(predicate: (Char) -> Boolean): Boolean
fun CharSequence.any(predicate: (Char) -> Boolean): Boolean
fun CharSequence.none(predicate: (Char) -> Boolean): Boolean

fun CharSequence.count(predicate: (Char) -> Boolean): Int
fun CharSequence.indexOfFirst(predicate: (Char) -> Boolean): Int
fun CharSequence.indexOfLast(predicate: (Char) -> Boolean): Int

fun CharSequence.first(predicate: (Char) -> Boolean = {}): Char
fun CharSequence.firstOrNull(predicate: (Char) -> Boolean = {}): Char
fun CharSequence.last(predicate: (Char) -> Boolean = {}): Char
fun CharSequence.lastOrNull(predicate: (Char) -> Boolean = {}): Char
fun CharSequence.single(predicate: (Char) -> Boolean = {}): Char

fun CharSequence.dropLastWhile(predicate: (Char) -> Boolean): String
fun CharSequence.dropWhile(predicate: (Char) -> Boolean): String
fun CharSequence.filter(predicate: (Char) -> Boolean): String
fun CharSequence.filterNot(predicate: (Char) -> Boolean): String
fun CharSequence.takeLastWhile(predicate: (Char) -> Boolean): String
fun CharSequence.takeWhile(predicate: (Char) -> Boolean): String
fun CharSequence.trim(predicate: (Char) -> Boolean): String
fun CharSequence.trimEnd(predicate: (Char) -> Boolean): String
fun CharSequence.trimStart(predicate: (Char) -> Boolean): String

fun CharSequence.trim(vararg chars: Char): String
fun CharSequence.trimEnd(vararg chars: Char): String
fun CharSequence.trimStart(vararg chars: Char): String

fun CharSequence.drop(n: Int): String
fun CharSequence.dropLast(n: Int): String
fun CharSequence.repeat(n: Int): String
fun CharSequence.take(n: Int): String
fun CharSequence.takeLast(n: Int): String

fun CharSequence.orEmpty(): String
fun CharSequence.reversed(): String
fun CharSequence.trimIndent(): String

fun CharSequence.lowercase(locale: java.util.Locale? = null): String
fun CharSequence.uppercase(locale: java.util.Locale? = null): String

fun CharSequence.padEnd(length: Int, padChar: Char = ' '): String
fun CharSequence.padStart(length: Int, padChar: Char = ' '): String

fun CharSequence.prependIndent(text: CharSequence = ""): String
fun CharSequence.removePrefix(text: CharSequence = ""): String
fun CharSequence.removeSuffix(text: CharSequence = ""): String
fun CharSequence.trimMargin(text: CharSequence = ""): String

fun CharSequence.removeSurrounding(delimiter: Any, missingDelimiterValue: String = ""): String
fun CharSequence.substringAfter(delimiter: Any, missingDelimiterValue: String = ""): String
fun CharSequence.substringAfterLast(delimiter: Any, missingDelimiterValue: String = ""): String
fun CharSequence.substringBefore(delimiter: Any, missingDelimiterValue: String = ""): String
fun CharSequence.substringBeforeLast(delimiter: Any, missingDelimiterValue: String = ""): String

fun String.toInt(radix: Int = 10): Int
fun String.toIntOrNull(radix: Int = 10): Int

fun String.toLong(radix: Int = 10): Long
fun String.toLongOrNull(radix: Int = 10): Long

fun String.toDouble(): Double
fun String.toDoubleOrNull(): Double

fun String.toFloat(): Float
fun String.toFloatOrNull(): Float

fun Char.isDigit(): Boolean
fun Char.isLetter(): Boolean
fun Char.isLetterOrDigit(): Boolean
fun Char.isLowerCase(): Boolean
fun Char.isUpperCase(): Boolean
fun Char.isWhitespace(): Boolean
