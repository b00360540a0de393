//! Names in C and C++. A header may serve both, so the keywords of either are reserved.

use crate::Naming;

/// C23 6.4.2, and C++23 [lex.key] with its alternative tokens.
const KEYWORDS: &str = "\
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype \
    default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline \
    int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch \
    template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using \
    virtual void volatile wchar_t while xor xor_eq _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic \
    _Noreturn _Static_assert _Thread_local";

pub(super) static NAMING: Naming = Naming {
    keywords: KEYWORDS,
    // A range-based `for` calls `begin` and `end`.
    is_fixed: |name| matches!(name, "main" | "begin" | "end"),
    ..Naming::PLAIN
};
