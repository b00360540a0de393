// The namespace System, which holds the types that keywords and operators stand for.
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;

namespace System;

class Object {
    string ToString(); bool Equals(object other); int GetHashCode(); Type GetType(); object MemberwiseClone();
    static bool Equals(object left, object right); static bool ReferenceEquals(object left, object right);
}
interface IComparable { int CompareTo(object other); }
interface IComparable<in T> { int CompareTo(T other); }
interface IEquatable<T> { bool Equals(T other); }
interface IFormattable { string ToString(string format, IFormatProvider provider); }
interface IFormatProvider {}
interface IConvertible {}
interface ICloneable { object Clone(); }
interface IDisposable { void Dispose(); }
interface IAsyncDisposable { ValueTask DisposeAsync(); }
interface IServiceProvider { object GetService(Type type); }
interface IObservable<out T> { IDisposable Subscribe(IObserver<T> observer); }
interface IObserver<in T> { void OnNext(T value); void OnError(Exception error); void OnCompleted(); }
interface IProgress<in T> { void Report(T value); }

// What the simple types have in common.
class __Simple<T> : IComparable, IComparable<T>, IEquatable<T>, IFormattable, IConvertible {
    static T MinValue, MaxValue, NaN, Epsilon, PositiveInfinity, NegativeInfinity;
    static T Parse(params object[] text); static bool TryParse(string text, out T result);
    static bool TryParse(string text, object style, out T result);
    static bool TryParse(string text, object style, IFormatProvider provider, out T result);
    string ToString(params object[] format);
}
struct SByte : __Simple<sbyte> {}
struct Byte : __Simple<byte> {}
struct Int16 : __Simple<short> {}
struct UInt16 : __Simple<ushort> {}
struct Int32 : __Simple<int> {}
struct UInt32 : __Simple<uint> {}
struct Int64 : __Simple<long> {}
struct UInt64 : __Simple<ulong> {}
struct Single : __Simple<float> {}
struct Double : __Simple<double> {}
struct Decimal : __Simple<decimal> {}
struct Boolean : __Simple<bool> { static string TrueString, FalseString; }
struct Char : __Simple<char> { static char ToLower(params object[] letter); static char ToUpper(params object[] letter); }
struct IntPtr : __Simple<nint> {}
struct UIntPtr : __Simple<nuint> {}
struct Guid : __Simple<Guid> { static Guid Empty; static Guid NewGuid(); byte[] ToByteArray(); }
class __Moment<T> : __Simple<T> {
    static T Now, UtcNow, Today; int Year, Month, Day, Hour, Minute, Second, Millisecond; long Ticks; DateTime Date;
    static T ParseExact(params object[] text); T ToUniversalTime(); T ToLocalTime(); T Add(TimeSpan span);
    T AddYears(int count); T AddMonths(int count); T AddDays(double count); T AddHours(double count);
    T AddMinutes(double count); T AddSeconds(double count); T AddMilliseconds(double count); T AddTicks(long count);
    static T operator +(T moment, TimeSpan span); static T operator -(T moment, TimeSpan span);
    static TimeSpan operator -(T left, T right);
}
struct DateTime : __Moment<DateTime> { DateTimeKind Kind; static DateTime SpecifyKind(DateTime value, DateTimeKind kind); }
struct DateTimeOffset : __Moment<DateTimeOffset> {
    DateTime DateTime, UtcDateTime, LocalDateTime; TimeSpan Offset;
    static implicit operator DateTimeOffset(DateTime value);
}
struct TimeSpan : __Simple<TimeSpan> {
    static TimeSpan Zero; long Ticks; int Days, Hours, Minutes, Seconds, Milliseconds;
    double TotalDays, TotalHours, TotalMinutes, TotalSeconds, TotalMilliseconds;
    static TimeSpan FromDays(double count); static TimeSpan FromHours(double count); static TimeSpan FromTicks(long count);
    static TimeSpan FromMinutes(double count); static TimeSpan FromSeconds(double count);
    static TimeSpan FromMilliseconds(double count);
    static TimeSpan operator +(TimeSpan left, TimeSpan right); static TimeSpan operator -(TimeSpan left, TimeSpan right);
}
enum DateTimeKind { Unspecified, Utc, Local }
enum StringComparison {
    CurrentCulture, CurrentCultureIgnoreCase, InvariantCulture, InvariantCultureIgnoreCase, Ordinal, OrdinalIgnoreCase
}
class Enum : IComparable, IFormattable, IConvertible {
    bool HasFlag(Enum flag); static object Parse(Type type, params object[] text); static T Parse<T>(params object[] text);
    static bool TryParse<T>(string text, out T result); static bool TryParse<T>(string text, bool anyCase, out T result);
    static Array GetValues(Type type); static T[] GetValues<T>(); static string[] GetNames(params Type[] type);
    static string GetName(params object[] value); static object ToObject(Type type, object value);
}
struct Nullable<T> where T : struct { bool HasValue; T Value; T GetValueOrDefault(T fallback = default); T __Inner(); }
class __Tuple<T> : IComparable {}
class Tuple<A, B> { A Item1, __Part0; B Item2, __Part1; Tuple(A first, B second); }
class Tuple<A, B, C> { A Item1, __Part0; B Item2, __Part1; C Item3, __Part2; }
class Tuple { static Tuple<A, B> Create<A, B>(A first, B second); static Tuple<A, B, C> Create<A, B, C>(A first, B second, C third); }
class Lazy<T> { T Value; bool IsValueCreated; Lazy(Func<T> create, object mode = null); }
class WeakReference<T> { bool TryGetTarget(out T target); }

sealed class String : IEnumerable<char>, IComparable, IComparable<string>, IEquatable<string>, IConvertible, ICloneable {
    static string Empty; int Length; char this[int index] { get; }
    static string Format(params object[] parts); static string Concat(params object[] parts);
    static string Join(params object[] parts); static int Compare(params object[] parts);
    static bool IsNullOrEmpty(string text); static bool IsNullOrWhiteSpace(string text);
    string Substring(int start, int length = 0); string Replace(params object[] parts); string Remove(int start, int count = 0);
    string Insert(int start, string text); string Trim(params char[] letters); string TrimStart(params char[] letters);
    string TrimEnd(params char[] letters); string PadLeft(int width, char fill = ' '); string PadRight(int width, char fill = ' ');
    string ToLower(CultureInfo culture = null); string ToUpper(CultureInfo culture = null);
    string ToLowerInvariant(); string ToUpperInvariant(); string[] Split(params object[] separators); char[] ToCharArray();
    int IndexOf(params object[] sought); int LastIndexOf(params object[] sought);
    bool Contains(string part); bool Contains(char letter); bool Contains(string part, StringComparison comparison);
    bool StartsWith(params object[] part); bool EndsWith(params object[] part); bool Equals(string other, StringComparison comparison);
    static implicit operator ReadOnlySpan<char>(string text);
}
class Array : IList, ICloneable {
    int Length, Rank; static T[] Empty<T>(); static T Find<T>(T[] array, Predicate<T> test);
    static T[] FindAll<T>(T[] array, Predicate<T> test); static bool Exists<T>(T[] array, Predicate<T> test);
    static void ForEach<T>(T[] array, Action<T> action); static R[] ConvertAll<T, R>(T[] array, Func<T, R> convert);
    static void Sort<T>(T[] array, Comparison<T> compare = null); static int IndexOf(params object[] sought);
    object GetValue(params int[] index); static Array CreateInstance(Type element, params int[] lengths);
}
sealed class __Array<out T> : Array, IList<T>, IReadOnlyList<T> { T this[params object[] index] { get; } IEnumerator<T> GetEnumerator(); }
ref struct Span<T> {
    int Length; T this[int index] { get; } Span<T> Slice(int start, int length = 0); T[] ToArray(); IEnumerator<T> GetEnumerator();
    static implicit operator Span<T>(T[] array); static implicit operator ReadOnlySpan<T>(Span<T> span);
}
ref struct ReadOnlySpan<T> {
    int Length; T this[int index] { get; } ReadOnlySpan<T> Slice(int start, int length = 0); T[] ToArray();
    IEnumerator<T> GetEnumerator(); static implicit operator ReadOnlySpan<T>(T[] array);
}
static class MemoryExtensions {
    static Span<T> AsSpan<T>(this T[] array, int start = 0, int length = 0);
    static ReadOnlySpan<char> AsSpan(this string text, int start = 0, int length = 0);
}

class Delegate : ICloneable { object DynamicInvoke(params object[] arguments); MethodInfo Method; object Target; }
delegate void Action();
delegate R Func<out R>();
delegate void Action<in A>(A a);
delegate R Func<in A, out R>(A a);
delegate void Action<in A, in B>(A a, B b);
delegate R Func<in A, in B, out R>(A a, B b);
delegate void Action<in A, in B, in C>(A a, B b, C c);
delegate R Func<in A, in B, in C, out R>(A a, B b, C c);
delegate void Action<in A, in B, in C, in D>(A a, B b, C c, D d);
delegate R Func<in A, in B, in C, in D, out R>(A a, B b, C c, D d);
delegate void Action<in A, in B, in C, in D, in E>(A a, B b, C c, D d, E e);
delegate bool Predicate<in T>(T value);
delegate int Comparison<in T>(T left, T right);
delegate R Converter<in T, out R>(T value);
delegate void EventHandler(object sender, EventArgs arguments);
delegate void EventHandler<T>(object sender, T arguments);
class EventArgs { static EventArgs Empty; }
class Attribute {}

class Exception { string Message, StackTrace, Source; Exception InnerException; IDictionary Data; }
class Type : MemberInfo {
    string FullName, Namespace, AssemblyQualifiedName; Type BaseType; Assembly Assembly;
    bool IsValueType, IsEnum, IsArray, IsClass, IsInterface, IsAbstract, IsSealed, IsGenericType, IsGenericTypeDefinition;
    static Type GetType(string name, params object[] options); Type GetElementType(); Type GetGenericTypeDefinition();
    Type[] GetGenericArguments(); Type[] GetInterfaces(); Type MakeGenericType(params Type[] arguments); Type MakeArrayType(int rank = 1);
    bool IsAssignableFrom(Type other); bool IsAssignableTo(Type other); bool IsSubclassOf(Type other); bool IsInstanceOfType(object value);
    MethodInfo GetMethod(params object[] sought); PropertyInfo GetProperty(params object[] sought);
    FieldInfo GetField(params object[] sought); ConstructorInfo GetConstructor(params object[] sought);
    MemberInfo[] GetMember(params object[] sought); MemberInfo[] GetMembers(BindingFlags flags = 0);
    MethodInfo[] GetMethods(BindingFlags flags = 0); PropertyInfo[] GetProperties(BindingFlags flags = 0);
    FieldInfo[] GetFields(BindingFlags flags = 0); ConstructorInfo[] GetConstructors(BindingFlags flags = 0);
}
static class Activator { static T CreateInstance<T>(); static object CreateInstance(Type type, params object[] arguments); }
static class Environment { static string NewLine, MachineName; static string GetEnvironmentVariable(string name); }
static class Math {
    static T Min<T>(T left, T right); static T Max<T>(T left, T right); static T Abs<T>(T value);
    static T Round<T>(T value, params object[] options); static double Pow(double value, double power); static double PI;
}
static class Convert {
    static sbyte ToSByte(params object[] value);
    static byte ToByte(params object[] value);
    static short ToInt16(params object[] value);
    static ushort ToUInt16(params object[] value);
    static int ToInt32(params object[] value);
    static uint ToUInt32(params object[] value);
    static long ToInt64(params object[] value);
    static ulong ToUInt64(params object[] value);
    static float ToSingle(params object[] value);
    static double ToDouble(params object[] value);
    static decimal ToDecimal(params object[] value);
    static bool ToBoolean(params object[] value);
    static char ToChar(params object[] value);
    static string ToString(params object[] value);
    static DateTime ToDateTime(params object[] value);
    static string ToBase64String(params object[] value);
    static byte[] FromBase64String(string text); static object ChangeType(params object[] value);
}

// Gives operators and other syntax their types.
static class __Operators {
    static int Promote(int left, int right);
    static uint Promote(uint left, uint right);
    static long Promote(long left, long right);
    static ulong Promote(ulong left, ulong right);
    static float Promote(float left, float right);
    static double Promote(double left, double right);
    static decimal Promote(decimal left, decimal right);
    static dynamic Promote(object left, object right);
    static int Add(int left, int right);
    static uint Add(uint left, uint right);
    static long Add(long left, long right);
    static ulong Add(ulong left, ulong right);
    static float Add(float left, float right);
    static double Add(double left, double right);
    static decimal Add(decimal left, decimal right);
    static dynamic Add(object left, object right);
    static string Add(string left, object right); static string Add(object left, string right);
    static string Add(string left, string right); static bool Promote(bool left, bool right);
    static T Promote<T>(T left, T right) where T : Enum;
    static T Present<T>(T? value) where T : struct; static T Present<T>(T value);
    static T[] ArrayOf<T>(T item); static Task Promise(); static Task<T> Promise<T>(T result);
    static T Element<T>(IEnumerable<T> items); static T AwaitedElement<T>(IAsyncEnumerable<T> items);
    static IEnumerable<T> Sequence<T>(T item); static IGrouping<K, T> Group<T, K>(T item, K key);
    static IEnumerable<T> Query<T>(object source, T item); static IQueryable<T> Query<T>(IQueryable source, T item);
}
