//! Which possible uses are likely and which are unlikely, in Python and JavaScript without types.

use crate::project::{Project, items};

const PYTHON: &str = "class Cart:
    owner = None
    def total(self): return 1
    def checkout(self): return 1
    def weigh(self, unit): return unit
class Invoice:
    owner = None
    def total(self): return 2
    def archive(self): return 2
    def weigh(self): return 2
";

const JAVASCRIPT: &str = "export class Cart {
  owner = null;
  total() { return 1 }
  checkout() { return 1 }
  weigh(unit) { return unit }
}
export class Invoice {
  owner = null;
  total() { return 2 }
  archive() { return 2 }
  weigh() { return 2 }
}
";

fn python(code: &str) -> Project {
    let user = format!("from shop import Cart, Invoice\n{code}");
    Project::of_files(&[("shop.py", PYTHON.to_owned()), ("user.py", user)])
}

fn javascript(code: &str) -> Project {
    let user = format!("import {{ Cart, Invoice }} from './shop.js';\n{code}");
    Project::of_files(&[("shop.js", JAVASCRIPT.to_owned()), ("user.js", user)])
}

/// What is said of each use of a symbol, none of which may be proven.
fn estimates(project: &Project, selector: &str) -> Vec<String> {
    let symbols = project.symbols(selector);
    let described = items(&symbols[0]["references"]).iter().map(|it| {
        assert_eq!(it["resolution"], "possible", "{it}");
        match ["likely", "unlikely"].into_iter().find(|&key| it[key] == true) {
            Some(key) => format!("{key}: {}", it["reason"].as_str().unwrap()),
            None => "open".to_owned(),
        }
    });
    described.collect()
}

/// The one use of `member` is likely the cart's and unlikely the invoice's, for the same reason.
#[track_caller]
fn check(project: &Project, member: &str, reason: &str) {
    assert_eq!(estimates(project, &format!("Cart.{member}")), [format!("likely: {reason}")]);
    assert_eq!(estimates(project, &format!("Invoice.{member}")), [format!("unlikely: {reason}")]);
}

#[test]
fn a_parameter_is_what_callers_pass() {
    let project = python("def show(it): return it.total(), it.owner\ndef pay(x): show(it=x)\npay(Cart())");
    check(&project, "total", "callers pass Cart");
    check(&project, "owner", "callers pass Cart");
    let project = javascript("function show(it) { return [it.total(), it.owner] }\nshow(new Cart());");
    check(&project, "total", "callers pass Cart");
    check(&project, "owner", "callers pass Cart");
}

#[test]
fn an_attribute_is_what_the_constructor_is_given() {
    let code = "class Till:
    def __init__(self, x): self.x = x
    def sum(self): return self.x.total()
Till(Cart())";
    check(&python(code), "total", "callers pass Cart");
    let code = "function Till(x) { this.x = x }
Till.prototype.sum = function () { return this.x.total() };
new Till(new Cart());";
    check(&javascript(code), "total", "callers pass Cart");
}

#[test]
fn a_result_follows_the_arguments_of_its_own_call() {
    check(
        &python("def same(x): return x\nsame(Invoice())\nsame(Cart()).total()"),
        "total",
        "it is given Cart",
    );
}

#[test]
fn a_callback_takes_what_it_is_called_with() {
    let code = "function open(done) { done(null, new Cart()) }\nopen((error, it) => it.total());";
    check(&javascript(code), "total", "callers pass Cart");
}

#[test]
fn a_mixin_has_the_members_of_the_classes_that_use_it() {
    let project =
        python("class Shown:\n    def show(self): return self.total()\nclass Page(Shown, Cart): ...");
    assert_eq!(estimates(&project, "Cart.total"), ["likely: a subclass makes it Page"]);
    let project =
        javascript("class Shown { show() { return this.total() } }\nclass Page extends Shown { total() {} }");
    assert_eq!(estimates(&project, "Page.total"), ["likely: a subclass makes it Page"]);
}

#[test]
fn a_container_holds_what_is_put_in() {
    let cases = [
        python("def f():\n    all = []\n    all.append(Cart())\n    for it in all: it.total()"),
        python(
            "class S:\n    def __init__(self): self.all = {}\n    def put(self, k): self.all[k] = Cart()\n    def f(self, k): self.all[k].total()",
        ),
        javascript("const all = [];\nall.push(new Cart());\nall.forEach(it => it.total());"),
        javascript("const all = new Map();\nall.set('a', new Cart());\nall.get('a').total();"),
        javascript(
            "const all = {};\nfunction put(k) { all[k] = new Cart() }\nfunction f(k) { all[k].total() }",
        ),
    ];
    let found = cases.map(|it| estimates(&it, "Cart.total").concat());
    assert_eq!(found, ["likely: Cart is put in"; 5]);
}

#[test]
fn the_members_that_are_used_fit_one_class() {
    check(&python("def f(x):\n    x.checkout()\n    x.total()"), "total", "the members used fit Cart");
    check(
        &javascript("export function f(x) { x.checkout(); x.owner }"),
        "owner",
        "the members used fit Cart",
    );
}

#[test]
fn a_candidate_that_cannot_take_the_arguments_is_unlikely() {
    for project in [python("def f(x): x.weigh('kg')"), javascript("export function f(x) { x.weigh('kg') }")] {
        assert_eq!(estimates(&project, "Cart.weigh"), ["likely: the arguments fit no other class"]);
        assert_eq!(estimates(&project, "Invoice.weigh"), ["unlikely: the arguments do not fit"]);
    }
    assert_eq!(estimates(&python("def f(x, all): x.weigh(*all)"), "Invoice.weigh"), ["open"]);
}

#[test]
fn names_speak_only_for_a_candidate() {
    let project = python("def f(old_cart, x, y):\n    old_cart.total()\n    x.total()\n    y.checkout()");
    assert_eq!(estimates(&project, "Cart.total"), ["likely: it is named like Cart", "open"]);
    assert_eq!(estimates(&project, "Invoice.total"), ["open", "open"]);
    assert_eq!(estimates(&project, "Cart.checkout"), ["likely: no other class has the name"]);
    let project = python("class Log:\n    def append(self, it): return it\ndef f(x): x.append(1)");
    assert_eq!(estimates(&project, "Log.append"), ["open"]);
}

#[test]
fn a_wrapper_is_not_likely_to_forward_to_itself() {
    let project = python("class Proxy:\n    def load_all(self, inner): return inner.load_all(1)");
    assert_eq!(estimates(&project, "Proxy.load_all"), ["open"]);
}

#[test]
fn recursion_ends() {
    let project = python(
        "def f(x):\n    g(x)\n    x.total()\ndef g(y):\n    while y: y = f(y)\n    return y\ng(Cart())",
    );
    assert_eq!(estimates(&project, "Cart.total"), ["likely: callers pass Cart"]);
}

const MIXED: &str = "def a(x): x.archive(), x.total()
def b(y): y.total()
def c(z): z.total()
c(Cart())
";

#[test]
fn answers_list_the_likely_first_and_count_the_unlikely() {
    let project = python(MIXED);
    let lists = "1 possible and likely (callers pass Cart)
user.py
  4 c: def c(z): z.total()
1 possible (target not proven)
user.py
  3 b: def b(y): y.total()
1 possible but unlikely (the members used fit Invoice)";
    let text = project.text(&["symbol", "Cart.total"]);
    assert!(text.contains(&format!("{lists}: role=\"possible\" lists them.\n")), "{text}");
    for more in [&["--all"][..], &["--role", "possible"]] {
        let text = project.text(&[&["symbol", "Cart.total"], more].concat());
        assert!(text.contains(&format!("{lists}\nuser.py\n  2 a: ")), "{text}");
    }
    let text = project.text(&["callers", "Cart.total"]);
    assert!(text.contains("1 likely caller (not proven: callers pass Cart)\nuser.py\n  4 c: "), "{text}");
    assert!(
        text.contains("1 unlikely caller (the members used fit Invoice): ") && !text.contains("  2 a"),
        "{text}"
    );
    let text = project.text(&["debug", "resolve", "user.py:4:13"]);
    assert!(text.contains("Verdict: possible, likely\n"), "{text}");
    assert!(text.contains("   likely, as callers pass Cart: method Cart.total  shop.py:3\n"), "{text}");
}

#[test]
fn impact_never_hides_a_call_that_a_new_signature_breaks() {
    let project =
        Project::committed(&format!("-- shop.py --\n{PYTHON}-- user.py --\nfrom shop import Cart\n{MIXED}"));
    project.replace("shop.py", "def total(self): return 1", "def total(self): return 3");
    let text = project.text(&["impact"]);
    assert!(text.contains("1 likely use of a changed body (not proven: callers pass Cart)"), "{text}");
    assert!(text.contains("1 unlikely use of a changed body"), "{text}");
    project.replace("shop.py", "def total(self): return 3", "def total(self, tax): return tax");
    let answer = project.json(&["impact"]);
    assert_eq!(
        items(&answer["affected"]).iter().filter(|it| it["unlikely"].is_null()).count(),
        3,
        "{answer}"
    );
}

#[test]
fn a_rename_leaves_every_estimated_use_undecided() {
    let project = python(MIXED);
    let answer = project.json(&["rename", "Cart.total", "sum"]);
    assert_eq!(items(&answer["edits"]).len(), 1, "{answer}");
    let left = items(&answer["left"]).iter().map(|it| (it["line"].as_u64().unwrap(), it["likely"] == true));
    assert_eq!(Vec::from_iter(left), [(4, true), (3, false), (2, false)]);
    let text = project.text(&["rename", "Cart.total", "sum"]);
    assert!(
        text.contains("z.total (1 unproven, likely: callers pass Cart)") && text.contains("x.total"),
        "{text}"
    );
}
