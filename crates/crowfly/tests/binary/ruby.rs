//! Ruby and Rails: routes, tests that reach them, estimates and unused code.

use crate::project::{Project, items, site};

const ROUTES: &str = r#"
-- config/routes.rb --
Rails.application.routes.draw do
  root "pots#index"
  concern(:rated) { resource :rating, only: :show }
  resources :pots, except: %i[new edit create], concerns: :rated do
    member { post "brew" }
    get "search", on: :collection
    resources :cups, only: %i[index show], shallow: true
  end
  namespace :admin do
    get "pots(/:page)", to: "pots#index", as: :overview
  end
  scope "/v1", module: :admin do
    match "ping" => "pots#ping", via: %i[get post]
  end
  get "pots/legacy", to: redirect("/pots")
end
-- app/controllers/pots_controller.rb --
class PotsController < ActionController::Base
  def index; end
  def show; end
  def brew; end
  def search; end
end
-- app/controllers/cups_controller.rb --
class CupsController < ActionController::Base
  def index; end
  def show; end
end
-- app/controllers/admin/pots_controller.rb --
class Admin::PotsController < ActionController::Base
  def index; end
  def ping
    head :ok
  end
end
-- app/views/cups/show.html.erb --
<%= steam %>
-- app/helpers/cups_helper.rb --
module CupsHelper
  def steam = "hot"
end
-- spec/requests/ping_spec.rb --
describe "ping" do
  it { post "/v1/ping.json" }
end
-- test/integration/cups_test.rb --
class CupsTest < ActionDispatch::IntegrationTest
  test("shows") { get cup_path(1) }
end
-- lib/look_alike.rb --
Library.draw { resources :pots }
class Forgotten; end
"#;

#[test]
fn routes_lead_to_their_actions() {
    let project = Project::new(ROUTES);
    let map = project.json(&["explore", "--all"]);
    let describe = |it: &serde_json::Value| {
        format!("{} {}", it["route"].as_str().unwrap(), it["handler"].as_str().unwrap_or("-"))
    };
    let mut found = Vec::from_iter(items(&map["routes"]).iter().map(describe));
    found.sort();
    let expected = [
        "DELETE /pots/:id -",
        "GET / PotsController.index",
        "GET /admin/pots(/:page) Admin.PotsController.index",
        "GET /cups/:id CupsController.show",
        "GET /pots PotsController.index",
        "GET /pots/:id PotsController.show",
        "GET /pots/:pot_id/cups CupsController.index",
        "GET /pots/:pot_id/rating -",
        "GET /pots/legacy -",
        "GET /pots/search PotsController.search",
        "GET|POST /v1/ping Admin.PotsController.ping",
        "PATCH|PUT /pots/:id -",
        "POST /pots/:id/brew PotsController.brew",
    ];
    assert_eq!(found, expected);
    assert_eq!(project.places("GET /pots/search"), ["app/controllers/pots_controller.rb:5"]);
    assert_eq!(project.places("GET /admin/pots/2"), ["app/controllers/admin/pots_controller.rb:2"]);
    assert_eq!(
        project.places("brew_pot_path, admin_overview_path"),
        ["config/routes.rb:5", "config/routes.rb:10"]
    );
}

#[test]
fn tests_reach_code_by_a_url_a_path_helper_and_a_view() {
    let project = Project::committed(ROUTES);
    project.replace("app/controllers/admin/pots_controller.rb", ":ok", ":gone");
    assert_eq!(project.text(&["impact", "--tests"]).trim(), "spec/requests/ping_spec.rb");
    project.commit();
    project.replace("app/helpers/cups_helper.rb", "hot", "warm");
    assert_eq!(project.text(&["impact", "--tests"]).trim(), "test/integration/cups_test.rb");
}

#[test]
fn what_rails_finds_by_convention_is_not_unused() {
    let answer = Project::new(ROUTES).json(&["unused"]);
    assert_eq!(Vec::from_iter(items(&answer["symbols"]).iter().map(|it| &it["name"])), ["Forgotten"]);
}

#[test]
fn what_reopens_a_librarys_class_is_not_unused() {
    let project = Project::new(
        r#"
-- Gemfile --
gem "brakeman-lib"
-- lib/shop.rb --
require "net/http"
require "shop/till"
class Net::HTTP; def conn_address; end; end
module Brakeman; class Commandline; def self.quit; end; end; end
module Shop; def self.forgotten; end; end
puts Shop
"#,
    );
    let answer = project.json(&["unused"]);
    assert_eq!(Vec::from_iter(items(&answer["symbols"]).iter().map(|it| &it["name"])), ["forgotten"]);
}

const UNTYPED: &str = "
-- shop.rb --
module Shop
  class Order
    def paid? = true
  end
  class Invoice
    def paid? = false
    def paid = 0
  end
end
-- main.rb --
def check(last_order, invoice)
  last_order.paid?
  invoice.paid?
end
";

#[test]
fn a_receivers_name_makes_a_call_likely() {
    let references = &Project::new(UNTYPED).symbols("Shop::Order#paid?")[0]["references"];
    let estimates = Vec::from_iter(items(references).iter().map(|it| (site(it), it["likely"] == true)));
    assert_eq!(estimates, [("main.rb:2:14".to_owned(), true), ("main.rb:3:11".to_owned(), false)]);
}

#[test]
fn a_setters_parameter_does_not_speak_against_a_read() {
    let project = Project::new(
        "-- mail.rb --\nclass Mail\n  def from = @from || 0\n  def from=(value)\n    @from = value\n  end\nend\n\
         -- main.rb --\ndef show(letter) = letter.from\n",
    );
    assert!(project.text(&["symbol", "Mail.from"]).contains("letter.from"));
}

#[test]
fn a_name_with_a_mark_is_no_mention_of_the_name_without() {
    let project = Project::new(UNTYPED);
    assert!(!project.text(&["symbol", "Invoice.paid"]).contains("main.rb"));
    assert!(project.text(&["symbol", "shop.rb"]).contains("Importers are not known in ruby"));
}

#[test]
fn a_missing_end_loses_no_method() {
    let project = Project::new(
        "-- cart.rb --\nclass Cart\n  def add\n    if full?\n  end\n\n  def full? = true\nend\n",
    );
    assert_eq!(project.places("Cart.full?"), ["cart.rb:6"]);
    assert_eq!(items(&project.json(&["status"])["unparsed"]).len(), 1);
}

#[test]
fn two_applications_keep_their_own_constants() {
    let application = |name: &str| {
        format!(
            "-- {name}/config/application.rb --\n-- {name}/app/user.rb --\nclass User\n  def name = 1\nend\n\
             -- {name}/app/main.rb --\nUser.new.name\n"
        )
    };
    let project = Project::new(&(application("shop") + &application("blog")));
    let references = &project.symbols("shop/app/user.rb:2")[0]["references"];
    assert_eq!(Vec::from_iter(items(references).iter().map(site)), ["shop/app/main.rb:1:10"]);
}
