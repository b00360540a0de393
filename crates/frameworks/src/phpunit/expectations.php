<?php

namespace Mockery {
    /**
     * @method Expectation allows()
     * @method Expectation expects()
     * @method Expectation shouldNotReceive()
     * @method Expectation shouldReceive()
     * @method $this makePartial()
     */
    interface MockInterface {}

    /**
     * @method $this andReturn()
     * @method $this andReturnUsing()
     * @method $this andThrow()
     * @method $this never()
     * @method $this once()
     * @method $this times()
     * @method $this twice()
     * @method $this with()
     * @method $this withAnyArgs()
     * @method $this withArgs()
     */
    class Expectation {}
}
