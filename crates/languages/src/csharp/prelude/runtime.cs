// Tasks, text, streams, reflection and JSON.
using System.Globalization;
using System.Text;

namespace System.Threading {
    struct CancellationToken { static CancellationToken None; bool IsCancellationRequested; }
    class CancellationTokenSource : IDisposable { CancellationToken Token; }
    class AsyncLocal<T> { T Value; }
    class ThreadLocal<T> { T Value; }
    static class Interlocked { static T Exchange<T>(ref T place, T value); static T CompareExchange<T>(ref T place, T value, T old); }
    static class Volatile { static T Read<T>(ref T place); }
}

namespace System.Threading.Tasks {
    class Task : IDisposable {
        void __Await(); Task ConfigureAwait(bool keep); static Task CompletedTask; static Task Delay(params object[] time);
        static Task<T> FromResult<T>(T result); static Task Run(Action work, CancellationToken token = default);
        static Task Run(Func<Task> work, CancellationToken token = default);
        static Task<T> Run<T>(Func<T> work, CancellationToken token = default);
        static Task<T> Run<T>(Func<Task<T>> work, CancellationToken token = default);
        static Task WhenAll(params Task[] tasks); static Task WhenAll(IEnumerable<Task> tasks);
        static Task<T[]> WhenAll<T>(params Task<T>[] tasks); static Task<T[]> WhenAll<T>(IEnumerable<Task<T>> tasks);
    }
    class Task<T> : Task {
        T __Await(); T Result; Task<T> ConfigureAwait(bool keep); __Awaiter<T> GetAwaiter(); Task<T> WaitAsync(params object[] limit);
        Task<R> ContinueWith<R>(Func<Task<T>, R> next, params object[] options);
    }
    struct ValueTask { void __Await(); ValueTask ConfigureAwait(bool keep); Task AsTask(); static ValueTask<T> FromResult<T>(T result); }
    struct ValueTask<T> { T __Await(); T Result; ValueTask<T> ConfigureAwait(bool keep); Task<T> AsTask(); __Awaiter<T> GetAwaiter(); }
    struct __Awaiter<T> { T GetResult(); }
    class TaskCompletionSource<T> { Task<T> Task; void SetResult(T result); bool TrySetResult(T result); }
    static class Parallel { static void ForEach<T>(IEnumerable<T> items, Action<T> action); }
}

namespace System.Globalization {
    class CultureInfo : IFormatProvider, ICloneable { static CultureInfo InvariantCulture, CurrentCulture, CurrentUICulture; string Name; }
}

namespace System.Text {
    sealed class StringBuilder {
        int Length; StringBuilder Append(params object[] parts); StringBuilder AppendLine(params object[] parts);
        StringBuilder AppendFormat(params object[] parts);
    }
    class Encoding { static Encoding UTF8, ASCII, Unicode, Default; byte[] GetBytes(params object[] text); string GetString(params object[] bytes); }
}

namespace System.Text.Json {
    static class JsonSerializer {
        static string Serialize(params object[] value); static T Deserialize<T>(params object[] source);
        static ValueTask<T> DeserializeAsync<T>(params object[] source);
    }
}

namespace System.IO {
    class Stream : IDisposable, IAsyncDisposable { long Length, Position; int Read(params object[] buffer); int ReadByte(); }
    class MemoryStream : Stream { byte[] ToArray(); }
    class FileStream : Stream {}
    class TextReader : IDisposable {
        string ReadLine(); string ReadToEnd(); Task<string> ReadLineAsync(); Task<string> ReadToEndAsync(); int Read(params object[] buffer);
    }
    class StringReader : TextReader {}
    class StreamReader : TextReader {}
    class TextWriter : IDisposable, IAsyncDisposable { string NewLine; }
    class StringWriter : TextWriter {}
    class StreamWriter : TextWriter {}
    class BinaryReader : IDisposable {
        byte ReadByte(); int ReadInt32(); long ReadInt64(); double ReadDouble(); string ReadString(); byte[] ReadBytes(int count);
    }
    class BinaryWriter : IDisposable {}
    static class File {
        static string ReadAllText(params object[] path); static string[] ReadAllLines(params object[] path);
        static byte[] ReadAllBytes(string path); static FileStream OpenRead(string path); static StreamReader OpenText(string path);
        static Task<string> ReadAllTextAsync(params object[] path); static StreamWriter CreateText(string path);
    }
    static class Path {
        static string Combine(params string[] parts); static string GetFileName(string path); static string GetFullPath(string path);
        static string GetDirectoryName(string path); static string GetExtension(string path);
    }
}

namespace System.Reflection {
    interface ICustomAttributeProvider { object[] GetCustomAttributes(params object[] filter); }
    enum BindingFlags { Default, IgnoreCase, DeclaredOnly, Instance, Static, Public, NonPublic, FlattenHierarchy }
    class Assembly : ICustomAttributeProvider { string FullName; Type GetType(string name, params bool[] options); Type[] GetTypes(); }
    class MemberInfo : ICustomAttributeProvider { string Name; Type DeclaringType, ReflectedType; MemberTypes MemberType; }
    class MethodBase : MemberInfo { ParameterInfo[] GetParameters(); object Invoke(params object[] arguments); bool IsPublic, IsStatic, IsVirtual; }
    class MethodInfo : MethodBase { Type ReturnType; MethodInfo MakeGenericMethod(params Type[] arguments); MethodInfo GetBaseDefinition(); }
    class ConstructorInfo : MethodBase {}
    class PropertyInfo : MemberInfo {
        Type PropertyType; object GetValue(params object[] owner); ParameterInfo[] GetIndexParameters();
        MethodInfo GetGetMethod(bool any = false); MethodInfo GetSetMethod(bool any = false);
    }
    class FieldInfo : MemberInfo { Type FieldType; object GetValue(object owner); }
    class ParameterInfo : ICustomAttributeProvider { string Name; Type ParameterType; }
    static class CustomAttributeExtensions {
        static T GetCustomAttribute<T>(this ICustomAttributeProvider owner, bool inherit = true);
        static IEnumerable<T> GetCustomAttributes<T>(this ICustomAttributeProvider owner, bool inherit = true);
    }
}

namespace System.Net.Http.Json {
    static class JsonExtensions {
        static Task<T> GetFromJsonAsync<T>(this object client, params object[] request);
        static Task<T> ReadFromJsonAsync<T>(this object content, params object[] options);
    }
}
