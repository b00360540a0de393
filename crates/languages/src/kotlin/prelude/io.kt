package kotlin.io

import java.io.*
import java.nio.charset.Charset

fun print(message: Any?)
fun println(message: Any? = null)
fun readLine(): String
fun readln(): String

val File.extension: String
val File.nameWithoutExtension: String
fun File.resolve(relative: Any): File
fun File.relativeTo(base: File): File
fun File.readBytes(): ByteArray
fun File.readText(charset: Charset? = null): String
fun File.readLines(charset: Charset? = null): List<String>
fun File.forEachLine(charset: Charset? = null, action: (String) -> Unit)
fun <R> File.useLines(charset: Charset? = null, block: (Sequence<String>) -> R): R
fun File.walk(direction: Any? = null): Sequence<File>
fun File.walkTopDown(): Sequence<File>
fun File.inputStream(): InputStream
fun File.outputStream(): OutputStream
fun File.bufferedReader(charset: Charset? = null): BufferedReader
fun InputStream.readBytes(): ByteArray
fun InputStream.bufferedReader(charset: Charset? = null): BufferedReader
fun Reader.readText(): String
fun Reader.readLines(): List<String>
fun ByteArray.inputStream(): InputStream
