<?php
// Laravel's helper functions, and the global aliases of its facades.

function app(): Illuminate\Foundation\Application {}

/** @template T
 * @param class-string<T> $abstract
 * @return T */
function app($abstract, $parameters = []) {}

/** @template T
 * @param class-string<T> $abstract
 * @return T */
function resolve($abstract, $parameters = []) {}

/** @template K
 * @template V
 * @param iterable<K, V> $items
 * @return Illuminate\Support\Collection<K, V> */
function collect($items = []) {}

/** @template T
 * @param T $value
 * @param callable(T): mixed $callback
 * @return T */
function tap($value, $callback = null) {}

/** @template T
 * @param T $value
 * @return T */
function optional($value) {}

function auth($guard = null): Illuminate\Contracts\Auth\Guard {}
function back(): Illuminate\Http\RedirectResponse {}
function redirect($to = null): Illuminate\Http\RedirectResponse {}
function now(): Carbon\Carbon {}
function str($text = null): Illuminate\Support\Stringable {}
function response($content = null): Illuminate\Contracts\Routing\ResponseFactory {}
function view($name = null, $data = []): Illuminate\Contracts\View\View {}

// Without arguments, each gives an object of the framework.
function cache(): Illuminate\Cache\CacheManager {}
function cache($key, $default = null): mixed {}
function config(): Illuminate\Config\Repository {}
function config($key, $default = null): mixed {}
function request(): Illuminate\Http\Request {}
function request($key, $default = null): mixed {}
function session(): Illuminate\Session\SessionManager {}
function session($key, $default = null): mixed {}
function url(): Illuminate\Routing\UrlGenerator {}
function url($path, ...$more): string {}

class App extends Illuminate\Support\Facades\App {}
class Auth extends Illuminate\Support\Facades\Auth {}
class Cache extends Illuminate\Support\Facades\Cache {}
class DB extends Illuminate\Support\Facades\DB {}
class Http extends Illuminate\Support\Facades\Http {}
class Route extends Illuminate\Support\Facades\Route {}
