//! PHP's installed packages, and Laravel's routes, requests and conventions.

use serde_json::json;

use crate::events::check;
use crate::project::{Project, items};

const BOATYARD: &str = r#"
-- composer.json --
{"autoload": {"psr-4": {"App\\": "app/"}}}
-- bootstrap/app.php --
<?php
return Illuminate\Foundation\Application::configure()
    ->withRouting(web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php');
-- app/Http/Controllers/Hulls.php --
<?php
namespace App\Http\Controllers;

class Hulls
{
    public function index() {}
    public function show($hull) {}
    public function destroy($hull) {}
    public function launch($hull) {}
    public function paint() {}
    public function forgotten() {}
}
-- app/Http/Controllers/Tide.php --
<?php
namespace App\Http\Controllers;

class Tide
{
    public function __invoke() { return 'high'; }
}
-- app/Jobs/Caulk.php --
<?php
namespace App\Jobs;

class Caulk
{
    public function handle() {}
}
-- routes/web.php --
<?php
use App\Http\Controllers\{Hulls, Tide};
use Illuminate\Support\Facades\Route;

Route::get('/tide', Tide::class)->name('tide');
Route::get('/caulk', fn() => dispatch(new App\Jobs\Caulk()));
Route::group(['prefix' => 'yard', 'as' => 'yard.'], function () {
    Route::controller(Hulls::class)->prefix('slip')->group(function () {
        Route::post('{hull}/launch', 'launch')->whereNumber('hull')->name('launch');
    });
    require __DIR__.'/shed.php';
});
Cache::get('/tide', Tide::class);
-- routes/shed.php --
<?php
Route::match(['put', 'patch'], 'paint', 'Hulls@paint');
-- routes/api.php --
<?php
Route::apiResource('docks.hulls', App\Http\Controllers\Hulls::class)->except('store', 'update');
-- tests/YardTest.php --
<?php
class YardTest extends Illuminate\Foundation\Testing\TestCase
{
    protected string $hulls = '/api/docks/1/hulls';
    protected function signedIn() { return $this->actingAs(null); }
    public function testList() { $this->signedIn()->getJson($this->hulls); }
    public function testLaunch() { $this->post(route('yard.launch', 7)); }
    public function testPaint() { $this->call('PATCH', '/yard/paint'); }
    public function testHeader(Illuminate\Http\Request $request) { $request->get('/tide'); }
}
-- tests/TideTest.php --
<?php
class TideTest extends Illuminate\Foundation\Testing\TestCase
{
    public function testTide() { $this->get('/tide'); }
}
"#;

#[test]
fn routes_have_the_prefixes_of_their_groups_and_files() {
    let found = Project::new(BOATYARD).json(&["explore", "--all"]);
    let route = |it: &serde_json::Value| {
        assert_ne!(it["incomplete"], true, "{it}");
        let handler = it["handler"].as_str().and_then(|it| it.rsplit('.').next());
        format!("{} {}", it["route"].as_str().unwrap(), handler.unwrap_or("-"))
    };
    let mut routes = Vec::from_iter(items(&found["routes"]).iter().map(route));
    routes.sort();
    assert_eq!(
        routes,
        [
            "DELETE /api/docks/{dock}/hulls/{hull} destroy",
            "GET /api/docks/{dock}/hulls index",
            "GET /api/docks/{dock}/hulls/{hull} show",
            "GET /caulk -",
            "GET /tide __invoke",
            "POST /yard/slip/{hull:int}/launch launch",
            "PUT|PATCH /yard/paint paint",
        ]
    );
}

#[test]
fn tests_reach_handlers_by_url_and_by_name() {
    let project = Project::committed(BOATYARD);
    let links =
        [("index", "testList"), ("launch", "testLaunch"), ("paint", "testPaint"), ("__invoke", "testTide")];
    check(&project, &links);
    project.replace("app/Http/Controllers/Tide.php", "high", "low");
    assert_eq!(project.text(&["impact", "--tests"]).trim(), "tests/TideTest.php");
}

#[test]
fn what_laravel_calls_is_not_unused() {
    let found = Project::new(BOATYARD).json(&["unused"]);
    assert_eq!(Vec::from_iter(items(&found["symbols"]).iter().map(|it| &it["name"])), ["forgotten"]);
}

#[test]
fn a_resources_action_keeps_its_name() {
    let refused = Project::new(BOATYARD).run(&["rename", "Hulls.show", "display"]);
    assert_eq!(refused.status.code(), Some(2));
}

#[test]
fn an_attribute_without_a_field_is_its_column() {
    let project = Project::new(
        r"
-- database/migrations/1_hulls.php --
<?php
use Illuminate\Database\Schema\Blueprint;
use Illuminate\Support\Facades\Schema;

Schema::create('hulls', function (Blueprint $table) { $table->integer('beam'); });
Schema::create('masts', function (Blueprint $table) { $table->integer('beam'); });
-- app/Hull.php --
<?php
class Hull extends Illuminate\Database\Eloquent\Model {}
class Mast extends Illuminate\Database\Eloquent\Model {}
echo Hull::first()->beam;
echo Mast::first()->beam;
",
    );
    let found = project.symbols("Hull.beam");
    assert_eq!(found.len(), 1);
    assert_eq!(Vec::from_iter(items(&found[0]["references"]).iter().map(|it| &it["line"])), [4]);
}

#[test]
fn an_override_in_another_case_is_renamed_with_its_base() {
    let source = "<?php
class Buoy { public function getUrl() {} }
class Bell extends Buoy { public function getURL() {} }
class Chart { public function getURL() {} }
function ring(Buoy $buoy, Bell $bell) { $buoy->getUrl(); $bell->geturl(); }
";
    let project = Project::new(&format!("\n-- buoy.php --\n{source}"));
    project.text(&["rename", "Buoy.getUrl", "address", "--write"]);
    let renamed = source.replace("getUrl", "address").replace("geturl", "address");
    let saved = std::fs::read_to_string(project.root.join("buoy.php")).unwrap();
    assert_eq!(saved, renamed.replacen("getURL", "address", 1));
}

#[test]
fn a_missing_argument_is_found() {
    let fixture = "
-- rope.php --
<?php
class Rope { public function coil(int $turns) {} }
-- deck.php --
<?php
function stow(Rope $rope) { $rope->coil('3'); }
";
    let project = Project::committed(fixture);
    project.replace("rope.php", "int $turns", "int $turns, bool $tight");
    let answer = project.text(&["impact"]);
    assert!(answer.contains("deck.php") && answer.contains("tight"), "{answer}");
}

#[test]
fn types_pass_through_composers_packages() {
    let project = Project::new(
        r#"
-- .gitignore --
vendor
-- composer.json --
{"require": {"acme/store": "^1"}}
-- app.php --
<?php
namespace Shop;
class Order { public function total() {} }
class Refund { public function total() {} }
function show(\Acme\Session $session) {
    $session->load(Order::class)->total();
    \Acme\same(new Order())->total();
    \Old_Box::of(new Order())->total();
}
"#,
    );
    let uses = || {
        let found = project.symbols("Shop\\Order::total");
        Vec::from_iter(items(&found[0]["references"]).iter().map(|it| it["resolution"].clone()))
    };
    assert_eq!(uses(), ["possible"; 3]);
    let autoload = json!({"psr-4": {"Acme\\": "src"}, "files": ["same.php"], "classmap": ["old"]});
    let package = json!({"name": "acme/store", "version": "v1.2.0", "autoload": autoload});
    project.write("vendor/composer/installed.json", json!({"packages": [package]}).to_string());
    project.write(
        "vendor/composer/autoload_classmap.php",
        "    'Old_Box' => $vendorDir . '/acme/store/old/box.php',\n",
    );
    let generic = |parameter| format!("/** @template T\n * @param {parameter} $it\n * @return T */");
    let session = format!(
        "<?php namespace Acme; class Session {{ {} function load($it) {{}} }}",
        generic("class-string<T>")
    );
    project.write("vendor/acme/store/src/Session.php", session);
    project.write(
        "vendor/acme/store/same.php",
        format!("<?php namespace Acme; {} function same($it) {{}}", generic("T")),
    );
    project.write(
        "vendor/acme/store/old/box.php",
        format!("<?php class Old_Box {{ {} static function of($it) {{}} }}", generic("T")),
    );
    assert_eq!(uses(), ["exact"; 3]);
    assert!(project.text(&["symbol", "Session.load"]).contains("(installed: acme/store 1.2.0)"));
}
