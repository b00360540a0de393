<?php

class Mockery {
    /** @template T
     * @param class-string<T> $class
     * @return T&Mockery\MockInterface */
    static function mock($class = null, ...$more) {}
    /** @template T
     * @param class-string<T> $class
     * @return T&Mockery\MockInterface */
    static function spy($class = null, ...$more) {}
}
