namespace Xunit {
    class Assert {
        static T IsType<T>(object value); static T IsAssignableFrom<T>(object value); static T Single<T>(IEnumerable<T> items, Predicate<T> test = null);
        static T Throws<T>(Action action); static Task<T> ThrowsAsync<T>(Func<Task> action); static void All<T>(IEnumerable<T> items, Action<T> check);
        static void Contains<T>(IEnumerable<T> items, Predicate<T> test); static void Collection<T>(IEnumerable<T> items, params Action<T>[] checks);
    }
}
