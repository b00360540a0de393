<?php
// The container, users, requests, routes and tests. The result of each `user` is one of the project's classes of users.

namespace Illuminate\Contracts\Container {
    interface Container {
        /** @template T
         * @param class-string<T> $abstract
         * @return T */
        function make($abstract, ...$more);
        /** @template T
         * @param class-string<T> $abstract
         * @return T */
        function makeWith($abstract, ...$more);
        /** @template T
         * @param class-string<T> $abstract
         * @return T */
        function get($abstract, ...$more);
    }
}

namespace Illuminate\Contracts\Foundation {
    interface Application extends \Illuminate\Contracts\Container\Container {}
}

namespace Illuminate\Container {
    /** @method static static getInstance() */
    class Container implements \Illuminate\Contracts\Container\Container {}
}

namespace Illuminate\Foundation {
    class Application extends \Illuminate\Container\Container implements \Illuminate\Contracts\Foundation\Application {}
}

namespace Illuminate\Contracts\Auth {
    interface Authenticatable {}

    /** @method Guard guard() */
    interface Guard { function user(); }
    interface StatefulGuard extends Guard {}
}

namespace Illuminate\Foundation\Auth {
    class User extends \Illuminate\Database\Eloquent\Model implements \Illuminate\Contracts\Auth\Authenticatable {}
}

namespace Illuminate\Http {
    /**
     * @method mixed all()
     * @method mixed get()
     * @method mixed has()
     * @method mixed input()
     * @method mixed only()
     * @method mixed query()
     * @method mixed user()
     * @method mixed validate()
     * @method \Illuminate\Contracts\Session\Session session()
     */
    class Request extends \Symfony\Component\HttpFoundation\Request {}

    /**
     * @method $this back()
     * @method $this route()
     * @method $this to()
     * @method $this with()
     * @method $this withErrors()
     * @method $this withInput()
     */
    class RedirectResponse {}
}

namespace Illuminate\Contracts\Routing {
    interface ResponseFactory {}
}

namespace Illuminate\Contracts\View {
    /** @method $this with() */
    interface View { function render(); }
}

namespace Illuminate\Config {
    class Repository {}
}

namespace Illuminate\Session {
    class SessionManager {}
}

namespace Illuminate\Foundation\Http {
    class FormRequest extends \Illuminate\Http\Request {}
}

namespace Illuminate\Http\Resources\Json {
    /**
     * It passes on what it lacks to the object that it wraps.
     *
     * @property mixed $resource
     * @method static additional()
     * @method static make()
     * @method mixed collection()
     * @method mixed merge()
     * @method mixed mergeWhen()
     * @method mixed resolve()
     * @method mixed response()
     * @method mixed toArray()
     * @method mixed when()
     * @method mixed whenCounted()
     * @method mixed whenHas()
     * @method mixed whenLoaded()
     * @method mixed whenNotNull()
     */
    class JsonResource implements \JsonSerializable {
        function __call($name, $arguments) {}
        function __get($name) {}
    }
}

namespace Illuminate\Http\Client {
    /**
     * @method $this acceptJson()
     * @method $this asForm()
     * @method $this asJson()
     * @method $this baseUrl()
     * @method $this retry()
     * @method $this timeout()
     * @method $this withHeaders()
     * @method $this withToken()
     * @method Response delete()
     * @method Response get()
     * @method Response patch()
     * @method Response post()
     * @method Response put()
     */
    class PendingRequest {}
}

namespace Illuminate\Routing {
    abstract class Controller {}

    /**
     * @method Route any()
     * @method Route delete()
     * @method Route get()
     * @method Route match()
     * @method Route patch()
     * @method Route post()
     * @method Route put()
     * @method $this as()
     * @method $this controller()
     * @method $this domain()
     * @method $this middleware()
     * @method $this name()
     * @method $this namespace()
     * @method $this prefix()
     */
    class Router {}

    /**
     * @method $this middleware()
     * @method $this name()
     * @method $this where()
     */
    class Route {}
}

namespace Illuminate\Foundation\Testing\Concerns {
    /**
     * @method \Illuminate\Testing\TestResponse call()
     * @method \Illuminate\Testing\TestResponse delete()
     * @method \Illuminate\Testing\TestResponse deleteJson()
     * @method \Illuminate\Testing\TestResponse get()
     * @method \Illuminate\Testing\TestResponse getJson()
     * @method \Illuminate\Testing\TestResponse head()
     * @method \Illuminate\Testing\TestResponse json()
     * @method \Illuminate\Testing\TestResponse options()
     * @method \Illuminate\Testing\TestResponse patch()
     * @method \Illuminate\Testing\TestResponse patchJson()
     * @method \Illuminate\Testing\TestResponse post()
     * @method \Illuminate\Testing\TestResponse postJson()
     * @method \Illuminate\Testing\TestResponse put()
     * @method \Illuminate\Testing\TestResponse putJson()
     * @method $this followingRedirects()
     * @method $this from()
     * @method $this withCookie()
     * @method $this withHeader()
     * @method $this withHeaders()
     * @method $this withToken()
     * @method $this withoutMiddleware()
     */
    trait MakesHttpRequests {}
}

namespace Illuminate\Foundation\Testing {
    /**
     * @property \Illuminate\Foundation\Application $app
     * @method $this actingAs()
     * @method $this assertDatabaseHas()
     * @method $this assertDatabaseMissing()
     * @method $this be()
     * @method $this withSession()
     * @method $this withoutExceptionHandling()
     */
    abstract class TestCase extends \PHPUnit\Framework\TestCase {
        use Concerns\MakesHttpRequests;

        /** @template T
         * @param class-string<T> $abstract
         * @param callable(T&\Mockery\MockInterface): mixed $setUp
         * @return T&\Mockery\MockInterface */
        function mock($abstract, $setUp = null) {}
        /** @template T
         * @param class-string<T> $abstract
         * @param callable(T&\Mockery\MockInterface): mixed $setUp
         * @return T&\Mockery\MockInterface */
        function partialMock($abstract, $setUp = null) {}
        /** @template T
         * @param class-string<T> $abstract
         * @param callable(T&\Mockery\MockInterface): mixed $setUp
         * @return T&\Mockery\MockInterface */
        function spy($abstract, $setUp = null) {}
    }

    trait DatabaseMigrations {}
    trait DatabaseTransactions {}
    trait RefreshDatabase {}
}

namespace Illuminate\Testing {
    /**
     * @method $this assertCreated()
     * @method $this assertDontSee()
     * @method $this assertForbidden()
     * @method $this assertHeader()
     * @method $this assertJson()
     * @method $this assertJsonCount()
     * @method $this assertJsonFragment()
     * @method $this assertJsonPath()
     * @method $this assertJsonStructure()
     * @method $this assertNoContent()
     * @method $this assertNotFound()
     * @method $this assertOk()
     * @method $this assertRedirect()
     * @method $this assertSee()
     * @method $this assertSessionHas()
     * @method $this assertStatus()
     * @method $this assertSuccessful()
     * @method $this assertUnprocessable()
     */
    class TestResponse {}
}
