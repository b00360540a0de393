using System.Linq.Expressions;

namespace Moq {
    class Mock<T> {
        T Object; ISetup<T> Setup(Expression<Action<T>> call); ISetup<T> SetupGet(Expression<Func<T, object>> read);
        ISetup<T> Setup(Expression<Func<T, object>> call);
        void Verify(Expression<Action<T>> call, params object[] times); void Verify(Expression<Func<T, object>> call, params object[] times);
    }
    class Mock { static T Of<T>(params object[] behaviour); static Mock<T> Get<T>(T mocked); }
    static class It { static T IsAny<T>(); static T Is<T>(Expression<Func<T, bool>> test); }
}
