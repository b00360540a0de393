<?php

namespace PHPUnit\Framework {
    use PHPUnit\Framework\MockObject\{MockBuilder, MockObject};

    abstract class Assert {}

    abstract class TestCase extends Assert {
        /** @template T
         * @param class-string<T> $class
         * @return T&MockObject */
        function createMock($class) {}
        /** @template T
         * @param class-string<T> $class
         * @return T&MockObject */
        function createStub($class) {}
        /** @template T
         * @param class-string<T> $class
         * @return T&MockObject */
        function createPartialMock($class, $methods) {}
        /** @template T
         * @param class-string<T> $class
         * @return T&MockObject */
        function createConfiguredMock($class, $results) {}
        /** @template T
         * @param class-string<T> $class
         * @return T&MockObject */
        function getMockForAbstractClass($class, ...$more) {}
        /** @template T
         * @param class-string<T> $class
         * @return MockBuilder<T> */
        function getMockBuilder($class) {}
    }
}

namespace PHPUnit\Framework\MockObject {
    /**
     * @method Builder\InvocationMocker expects($rule)
     * @method Builder\InvocationMocker method($name)
     */
    interface Stub {}
    interface MockObject extends Stub {}

    /**
     * @template T
     * @method T&MockObject getMock()
     * @method T&MockObject getMockForAbstractClass()
     * @method $this addMethods($methods)
     * @method $this disableOriginalClone()
     * @method $this disableOriginalConstructor()
     * @method $this onlyMethods($methods)
     * @method $this setConstructorArgs($arguments)
     * @method $this setMethods($methods)
     */
    class MockBuilder {}
}

namespace PHPUnit\Framework\MockObject\Builder {
    /**
     * @method $this method($name)
     * @method $this with(...$arguments)
     */
    class InvocationMocker {}
}
