using System.Linq.Expressions;

namespace FluentValidation {
    class AbstractValidator<T> {
        IRuleBuilderInitial<T, P> RuleFor<P>(Expression<Func<T, P>> path);
        IRuleBuilderInitial<T, P> RuleForEach<P>(Expression<Func<T, IEnumerable<P>>> path);
    }
}
