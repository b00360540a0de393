// The C++ library, as far as it hands back the project's types or decides an overload.

namespace std {

using ::size_t; using ::ptrdiff_t; using ::intptr_t; using ::uintptr_t; using ::intmax_t; using ::uintmax_t;
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t;
using ::strlen; using ::strerror; using ::getenv; using ::strchr; using ::strcmp; using ::memcmp;

template <class A, class B> struct pair {
    typedef A first_type;
    typedef B second_type;
    pair(...);
    A first;
    B second;
};

// Marks the parameter from which on a function passes its arguments to a constructor of `T`.
template <class T> struct _Forwarded { _Forwarded(...); T $made; };

template <class T> struct _Iterator {
    T& operator*();
    T* operator->();
    T& operator[](...);
    _Iterator<T> operator+(...), operator-(long offset), base();
    long operator-(_Iterator<T> other);
};

template <class T> struct _Reversed : _Iterator<T> {};

template <class T> struct _Range {
    typedef T value_type;
    typedef T& reference;
    typedef const T& const_reference;
    typedef size_t size_type;
    typedef _Iterator<T> iterator;
    typedef const _Iterator<T> const_iterator;
    typedef _Reversed<T> reverse_iterator;
    typedef const _Reversed<T> const_reverse_iterator;
    iterator begin(), end(), cbegin(), cend(), erase(...);
    reverse_iterator rbegin(), rend(), crbegin(), crend();
    size_t size(), capacity(), count(...);
    bool empty(), contains(...);
};

template <class T> struct _Sequence : _Range<T> {
    T &operator[](...), &at(...), &front(), &back(), &top();
    T &emplace_back(_Forwarded<T> first, ...), &emplace_front(_Forwarded<T> first, ...);
    T* data();
    _Iterator<T> insert(...), emplace(_Iterator<T> place, _Forwarded<T> first, ...);
    _Iterator<T> emplace_after(_Iterator<T> place, _Forwarded<T> first, ...);
};

template <class T> struct _Adaptor : _Sequence<T> { T& emplace(_Forwarded<T> first, ...); };

template <class T> struct initializer_list : _Range<T> {};
template <class T> struct vector : _Sequence<T> { vector(initializer_list<T> items); };
template <class T> struct deque : _Sequence<T> {};
template <class T> struct list : _Sequence<T> {};
template <class T> struct forward_list : _Sequence<T> {};
template <class T> struct array : _Sequence<T> {};
template <class T> struct span : _Sequence<T> { template <class R> span(R range); };
template <class T> struct queue : _Adaptor<T> {};
template <class T> struct stack : _Adaptor<T> {};
template <class T> struct priority_queue : _Adaptor<T> {};

template <class T> struct _Keyed : _Range<T> {
    _Iterator<T> find(...), lower_bound(...), upper_bound(...);
    pair<_Iterator<T>, _Iterator<T>> equal_range(...);
    pair<_Iterator<T>, bool> insert(...), emplace(_Forwarded<T> first, ...), insert_or_assign(...);
    _Iterator<T> emplace_hint(_Iterator<T> hint, _Forwarded<T> first, ...);
};

template <class K, class V> struct _Map : _Keyed<pair<K, V>> {
    typedef K key_type;
    typedef V mapped_type;
    V &operator[](...), &at(...);
    pair<_Iterator<pair<K, V>>, bool> try_emplace(K key, _Forwarded<V> first, ...);
};

template <class T> struct set : _Keyed<T> {};
template <class T> struct multiset : _Keyed<T> {};
template <class T> struct unordered_set : _Keyed<T> {};
template <class T> struct unordered_multiset : _Keyed<T> {};
template <class K, class V> struct map : _Map<K, V> {};
template <class K, class V> struct multimap : _Map<K, V> {};
template <class K, class V> struct unordered_map : _Map<K, V> {};
template <class K, class V> struct unordered_multimap : _Map<K, V> {};

struct string {
    typedef size_t size_type;
    string(const char* text);
    string(...);
    static const size_t npos;
    const char *c_str(), *data();
    char &operator[](...), &at(...), &front(), &back();
    _Iterator<char> begin(), end(), cbegin(), cend(), rbegin(), rend();
    size_t size(), length(), capacity(), find(...), rfind(...), find_first_of(...), find_last_of(...);
    string substr(...), operator+(...), &append(...), &assign(...);
    bool empty();
    int compare(...);
};

template <class C> using basic_string = string;

struct string_view {
    string_view(const char* text);
    string_view(const string& text);
    const char *data(), &operator[](...);
    size_t size(), length(), find(...);
    string_view substr(...);
    bool empty();
};

string to_string(...);

struct istream {};
struct ostream { ostream& operator<<(...); };
struct iostream : istream, ostream {};
struct ifstream : istream {};
struct ofstream : ostream {};
struct fstream : iostream {};
struct istringstream : istream { string str(...); };
struct ostringstream : ostream { string str(...); };
struct stringstream : iostream { string str(...); };

template <class T> struct _Owner {
    typedef T element_type;
    T *operator->() const, *get() const, *release() const;
    T &operator*() const, &operator[](...) const;
};

template <class T> struct unique_ptr : _Owner<T> { template <class U> unique_ptr(unique_ptr<U> other); unique_ptr(void null); };
template <class T> struct shared_ptr : _Owner<T> {
    template <class U> shared_ptr(_Owner<U> other);
    shared_ptr(void null);
};
template <class T> struct auto_ptr : _Owner<T> {};
template <class T> struct weak_ptr { template <class U> weak_ptr(shared_ptr<U> other); shared_ptr<T> lock(); };
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); weak_ptr<T> weak_from_this(); };

template <class T> struct optional {
    optional(T value);
    T* operator->();
    T &operator*(), &value(), value_or(...), &emplace(_Forwarded<T> first, ...);
    bool has_value();
};
template <class T> struct expected : optional<T> {};
template <class T> struct atomic { T load(...), exchange(...), fetch_add(...), fetch_sub(...); T operator->(); };
template <class T> struct reference_wrapper { reference_wrapper(T& target); T& get() const; };
template <class T> struct future { T get(); };
template <class T> struct shared_future { T get(); };
template <class T> struct promise { future<T> get_future(); };
template <class F> struct function { template <class G> function(G callable); F $target(); };

template <class T> unique_ptr<T> make_unique(_Forwarded<T> first, ...);
template <class T> unique_ptr<T> make_unique_for_overwrite(_Forwarded<T> first, ...);
template <class T> shared_ptr<T> make_shared(_Forwarded<T> first, ...);
template <class T> shared_ptr<T> make_shared_for_overwrite(_Forwarded<T> first, ...);
template <class T, class A> shared_ptr<T> allocate_shared(A allocator, _Forwarded<T> first, ...);
template <class T> T* construct_at(T* place, _Forwarded<T> first, ...);
template <class T> any make_any(_Forwarded<T> first, ...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);
template <class T> shared_ptr<T> const_pointer_cast(...);
template <class A, class B> pair<A, B> make_pair(A first, B second);
template <class T> optional<T> make_optional(T value);
template <class T> T&& move(T value);
template <class T> T forward(T value);
template <class T> T declval();
template <class T> T exchange(T target, ...);
template <class T> T* addressof(T& target);
template <class T> T* get_if(...);
template <class T> T get(...);
template <class T> T any_cast(...);
template <class T> T min(T first, ...);
template <class T> T max(T first, ...);
template <class T> T clamp(T value, ...);
template <class T> _Iterator<T> begin(_Range<T> range);
template <class T> _Iterator<T> end(_Range<T> range);
template <class I> I next(I start, ...);
template <class I> I prev(I start, ...);
template <class I> I find(I start, ...);
template <class I> I find_if(I start, ...);
template <class I> I find_if_not(I start, ...);
template <class I> I lower_bound(I start, ...);
template <class I> I upper_bound(I start, ...);
template <class I> I min_element(I start, ...);
template <class I> I max_element(I start, ...);
template <class I> I remove_if(I start, ...);

}
