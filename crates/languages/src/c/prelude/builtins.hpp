// The types that keywords name. No source can spell these names.

struct $Arithmetic {
    $Number operator+(...); $Number operator-(...); $Number operator*(...); $Number operator/(...);
    $Number operator%(...); $Number operator&(...); $Number operator|(...); $Number operator^(...);
    $Number operator<<(...); $Number operator>>(...);
};

// It is only declared, which tells the resolver that its exact type is open.
struct $Number : $Arithmetic;
struct $bool : $Arithmetic {};
struct $char : $Arithmetic {};
struct $schar : $Arithmetic {};
struct $uchar : $Arithmetic {};
struct $short : $Arithmetic {};
struct $ushort : $Arithmetic {};
struct $int : $Arithmetic {};
struct $uint : $Arithmetic {};
struct $long : $Arithmetic {};
struct $ulong : $Arithmetic {};
struct $llong : $Arithmetic {};
struct $ullong : $Arithmetic {};
struct $int128 : $Arithmetic {};
struct $uint128 : $Arithmetic {};
struct $float : $Arithmetic {};
struct $double : $Arithmetic {};
struct $ldouble : $Arithmetic {};

template <class T> struct $Pointer {
    T $element;
    T $target();
    T* operator->();
    T& operator*();
    T& operator[](...);
    T* operator+(...);
    T* operator-(long offset);
    long operator-(T* other);
};

template <class T> T* $address(T& target);
const char* $text;
