using System.Linq.Expressions;

namespace NSubstitute {
    static class Substitute { static T For<T>(params object[] arguments); }
    static class Arg { static T Any<T>(); static T Is<T>(Expression<Predicate<T>> test); }
    static class SubstituteExtensions { static T Received<T>(this T substitute, int count = 1); static T DidNotReceive<T>(this T substitute); }
}
