//! What each front end keeps of calls, decorators, initialisers and tokens.

use crowfly_facts::{FileFacts, Flags, Form, List, MAX_ITEMS, MAX_STRING_BYTES, Shape, Written};

use super::unquote;
use crate::{FAMILIES, language_of};

struct File<'t> {
    text: &'t str,
    facts: FileFacts,
}

impl<'t> File<'t> {
    /// None for a language that the build leaves out.
    fn new(extension: &str, text: &'t str) -> Option<Self> {
        let path = format!("sample.{extension}");
        let facts = FAMILIES[language_of(&path)?.0].facts(&path, text).unwrap();
        assert_eq!(facts.problems, [], "{text}");
        Some(Self { text, facts })
    }

    /// A value in one notation for all languages. What has no shape is shown as `<source>`.
    fn show(&self, value: &Written) -> String {
        let source = &self.text[value.span.range()];
        let shown = match value.shape {
            Shape::Other => format!("<{source}>"),
            Shape::String(string) => {
                let text = &self.facts[string.text];
                let rest = string.verbatim_from.map(|start| &source[usize::from(start)..]);
                assert!(rest.is_none_or(|rest| rest.starts_with(text)), "{source}");
                format!("'{text}'")
            }
            Shape::Boolean(value) => value.to_string(),
            Shape::Joined(parts) => self.list(parts, " + "),
            Shape::List(items) => format!("[{}]", self.list(items, ", ")),
            Shape::Object(items) => format!("{{{}}}", self.list(items, ", ")),
            Shape::Call => format!("call({})", self.list(self.facts.call_in(value).unwrap().arguments, ", ")),
            Shape::Spread => "...".to_owned(),
        };
        match value.key {
            Some(key) => format!("{}={shown}", self.show(&self.facts[key]).trim_matches('\'')),
            None => shown,
        }
    }

    fn list(&self, items: List<Written>, separator: &str) -> String {
        Vec::from_iter(self.facts[items].iter().map(|it| self.show(it))).join(separator)
    }

    fn initialiser(&self, name: &str) -> &Written {
        self.facts.initialiser(self.facts.named(name)[0]).unwrap()
    }
}

fn check(cases: &[(&str, &str, &str)], describe: impl Fn(&File<'_>) -> String) {
    let differences = cases.iter().filter_map(|&(extension, text, expected)| {
        let found = describe(&File::new(extension, text)?);
        (found != expected).then(|| format!("{text}\n   found {found}\nexpected {expected}"))
    });
    let differences = Vec::from_iter(differences);
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}

#[test]
fn calls_keep_their_arguments() {
    let cases = [
        (
            "py",
            r#"route("a/", include([path("b", v), *more]), name="n")"#,
            "'a/', call([call('b', <v>), ...]), name='n'",
        ),
        ("py", r#"app.route(f"{P}/x", methods=("GET",), **rest)"#, "<P> + '/x', methods=['GET'], ..."),
        ("py", r#"route(r"\d" "x", {"k": A + "b" + c, **d}, f"y")"#, r"'\dx', {k=<A> + 'b' + <c>, ...}, 'y'"),
        ("js", r#"app.route("/x", auth, (req) => 1, ...more)"#, "'/x', <auth>, <(req) => 1>, ..."),
        (
            "ts",
            "route([`/a`, `${P}/b`] as const, {path: ('x'), 'a-b': new H(1), h})",
            "['/a', <P> + '/b'], {path='x', a-b=call(<1>), h=<h>}",
        ),
        ("js", "app.route('/x', require('./r'))", "'/x', call('./r')"),
        ("vue", "<template><a @click=\"route('/x')\" /></template>", "'/x'"),
        (
            "java",
            r#"class A { void f() { route(P + "/x\n", new String[] {"a"}, g(1), A::f); } }"#,
            "<P> + '/x\n', ['a'], call(<1>), <A::f>",
        ),
        (
            "cs",
            r#"class A { void F() { route(@"a\b", name: $"{P}/x", new[] {"a"}, ["b", ..c]); } }"#,
            r"'a\b', name=<P> + '/x', ['a'], ['b', ...]",
        ),
        (
            "cs",
            r#"class A { void F() { route(new { id = "x" }, new O { P = G(1) }, new O(2)); } }"#,
            "{id='x'}, {P=call(<1>)}, call(<2>)",
        ),
        (
            "go",
            "package p\nfunc f() { r.route(`/x`, []string{\"a\"}, &O{Path: p + \"/y\"}, g(1), hs...) }",
            "'/x', ['a'], {Path=<p> + '/y'}, call(<1>), ...",
        ),
        (
            "rs",
            r##"fn f() { r.route(r#"/x"#, get(h).post(g), &["a"], vec!["b", c::d], O { p: "y", q }); }"##,
            "'/x', call(<g>), ['a'], ['b', <c::d>], {p='y', q=<q>}",
        ),
        ("rs", r#"fn f() { assert!(route("/x", h)); }"#, "'/x', <h>"),
        (
            "c",
            r#"void f(void) { route("/x" "y", h, g(1, 2), a + g(3)); }"#,
            "'/xy', <h>, call(<1>, <2>), <a + g(3)>",
        ),
        ("cc", r#"void f() { s.route(R"(\d)", {"a", "b"}, {.p = "y"}); }"#, r"'\d', ['a', 'b'], {p='y'}"),
    ];
    check(&cases, |file| {
        let callee = file.facts.references.iter().find(|it| &file.facts[it.name] == "route").unwrap();
        let call = file.facts.call(callee.call.unwrap()).unwrap();
        assert!(call.span.contains(callee.offset) && file.text[call.span.range()].ends_with(')'));
        file.list(call.arguments, ", ")
    });
}

#[test]
fn definitions_keep_their_decorators() {
    let cases = [
        (
            "py",
            "@app.route('/x', methods=['GET'])\n@login\ndef f(): pass\n@a.b\nclass C: pass",
            "f route('/x', methods=['GET']); f login(); C b()",
        ),
        (
            "ts",
            "@Controller({path: 'x'}) class C { @Input() a = 1; @n.Get(':id') m(@Param('id') p) {} }",
            "C Controller({path='x'}); a Input(); m Get(':id'); p Param('id')",
        ),
        ("ts", "class C { constructor(@Inject(T) private s) {} }", "s Inject(<T>); s Inject(<T>)"),
        (
            "java",
            r#"@a.Rest class C { @Map(value = {"/a", "/b"}, method = GET) void m(@Var("id") int p) {} }"#,
            "C Rest(); m Map(value=['/a', '/b'], method=<GET>); p Var('id')",
        ),
        (
            "java",
            r#"class C { @Join(@On(name = "x")) int a, b; enum E { @Old V } }"#,
            "a Join(call(name='x')); b Join(call(name='x')); V Old()",
        ),
        (
            "cs",
            r#"[Api, Route("r")] class C { [Get("x", Name = "n", order: 1)] void M([Body] int p) {} }"#,
            "C Api(); C Route('r'); M Get('x', Name='n', order=<1>); p Body()",
        ),
        (
            "kt",
            "@a.Rest\nclass C {\n@Map(\"/$b\", path = [\"/a\"], method = M.GET) fun m() {}\n}",
            "C Rest(); m Map('/' + <b>, path=['/a'], method=<M.GET>)",
        ),
        ("cs", r#"class C { [Key] int a; [N.Column("b")] int B { get; } }"#, "a Key(); B Column('b')"),
        ("rs", "#[rocket::get(\"/x\", rank = 2)]\nfn f(#[body] p: u8) {}", "f get('/x', rank=<2>); p body()"),
        (
            "rs",
            r#"#[derive(A, b::C)] struct S { #[serde(rename(to = "x"), default, type = "t",)] #[doc = "d"] a: u8 }"#,
            "S derive(<A>, <b::C>); a serde(rename=[to='x'], <default>, type='t'); a doc('d')",
        ),
        (
            "go",
            "package p\ntype S struct { A int `json:\"a,omitempty\" db:\"x\\\"y\"` }\n",
            "A json('a,omitempty'); A db('x\"y')",
        ),
        (
            "c",
            r#"__attribute__((cold, section("s"))) void f(int p __attribute__((unused))) { int v; }"#,
            "f cold(); f section('s')",
        ),
        ("cc", r#"[[gnu::deprecated("why")]] int f();"#, "f deprecated('why')"),
    ];
    check(&cases, |file| {
        let facts = &file.facts;
        let shown = facts.decorated().map(|(id, decorator)| {
            let name = &facts[decorator.name];
            assert!(
                facts[id].flags.contains(Flags::DECORATED) && facts.decorators(id).any(|it| it == decorator)
            );
            assert!(file.text[decorator.span.range()].contains(name));
            format!("{} {name}({})", &facts[facts[id].name], file.list(decorator.arguments, ", "))
        });
        Vec::from_iter(shown).join("; ")
    });
}

#[test]
fn a_decorator_leads_to_the_reference_of_its_name() {
    let cases = [
        ("py", "@get.get(get)\ndef f(): pass", "5"),
        ("ts", "class C { @n.Get(Get) m() {} }", "13"),
        ("java", "@n.Get(Get = 1) class C {}", "3"),
        ("cs", "[N.Get(Get = 1)] class C {}", "3"),
    ];
    check(&cases, |file| {
        let (_, decorator) = file.facts.decorated().next().unwrap();
        file.facts.reference_of(decorator).unwrap().offset.to_string()
    });
}

#[test]
fn variables_keep_their_initialisers() {
    let cases = [
        ("py", "V = ['a', True]", "['a', true]"),
        ("java", "class C { boolean V = false; }", "false"),
        ("py", "class C:\n    V: str = Field(alias='a')", "call(alias='a')"),
        ("ts", "export const V = {a: 'b'} as const", "{a='b'}"),
        ("ts", "class C { static V = 'a' }", "'a'"),
        ("ts", "enum E { V = 'a' }", "'a'"),
        ("java", r#"class C { static final String V = B + "a"; }"#, "<B> + 'a'"),
        ("java", r#"class C { void f() { String[] V = {"a"}; } }"#, "['a']"),
        ("cs", r#"class C { const string V = "a"; }"#, "'a'"),
        ("cs", r#"class C { void F() { var V = app.Group("a"); } }"#, "call('a')"),
        ("go", "package p\nconst U, V = \"u\", \"a\"", "'a'"),
        ("go", "package p\nfunc f() { V := r.Group(\"a\") }", "call('a')"),
        ("rs", r#"const V: &str = "a";"#, "'a'"),
        ("rs", r#"fn f() { let V = g("a"); }"#, "call('a')"),
        ("c", r#"const char *V[] = {"a", "b"};"#, "['a', 'b']"),
    ];
    check(&cases, |file| file.show(file.initialiser("V")));
}

#[test]
fn overrides_are_marked() {
    let cases = [
        ("py", "class C(B):\n    @override\n    def a(self): pass\n    def b(self): pass", "a"),
        ("ts", "class C extends B { override a() {} b() {} override c = 1 }", "a c"),
        ("java", "class C { @Override void a() {} void b() {} }", "a"),
        ("cs", "class C { override void a() {} void b() {} override int c => 1; }", "a c"),
        ("cc", "class C { void a() override; void b() final; };", "a"),
        ("kt", "class C {\n    override fun a() {}\n    fun b() {}\n}\n", "a"),
    ];
    check(&cases, |file| {
        let marked = file.facts.definitions().filter(|(_, it)| it.flags.contains(Flags::OVERRIDE));
        Vec::from_iter(marked.map(|(_, it)| &file.facts[it.name])).join(" ")
    });
}

#[test]
fn references_know_their_form_and_their_end() {
    let cases = [
        ("py", "import a.b as c\nfrom d import e as f, g", "c Alias, f Alias"),
        ("ts", "import a, {b as c, d} from 'm'; export {d as e, c}", "a Alias, c Alias, e Alias"),
        (
            "ts",
            "const {a, b: c, d = 1} = f({e, g: h}); ({i} = j)",
            "a Shorthand, d Shorthand, e Shorthand, i Shorthand",
        ),
        (
            "js",
            "const {a, b: c} = require('m'); module.exports = {a, d: c}",
            "a Shorthand, c Alias, a Shorthand, d Alias",
        ),
        (
            "vue",
            "<template><price-tag :unit-price=\"a\" size=\"1\" /></template>",
            "price-tag KebabCase, unit-price KebabCase",
        ),
        ("cs", "using A = N.B; class C { object F() => new { o.Id, X = y }; }", "A Alias, Id Shorthand"),
        (
            "vue",
            "<template><b :title /><A v-model=\"b\" /></template>",
            "title BareAttribute, v-model Implicit",
        ),
        ("svelte", "<A {a} bind:b class:c d={e} />", "a BareAttribute, b BareAttribute, c BareAttribute"),
        ("cs", "class C { C c = new() { { 1, 2 } }; }", "new Implicit, { Implicit"),
        ("cc", "auto a = std::make_unique<A>(1);", "( Implicit"),
        ("rs", "m! { a => S { b, c: d } }", "b Shorthand"),
        ("go", "package p\nimport a \"m\"", "a Alias"),
        (
            "rs",
            "use a::b as c; fn f() { let S { d, e: g } = S { h, i: j }; }",
            "c Alias, d Shorthand, h Shorthand",
        ),
        ("cc", "namespace a = b;", "a Alias"),
    ];
    check(&cases, |file| {
        let special = file.facts.references.iter().filter(|it| it.form != Form::Plain);
        let mut shown =
            Vec::from_iter(special.map(|it| format!("{} {:?}", &file.text[it.span().range()], it.form)));
        shown.dedup();
        shown.join(", ")
    });
    let escaped = File::new("js", r"\u0061b").unwrap();
    let reference = &escaped.facts.references[0];
    assert_eq!((&escaped.facts[reference.name], reference.end()), ("ab", 7));
}

#[test]
fn strings_are_not_names() {
    let file = File::new("py", "f('key', ['value'])").unwrap();
    assert_eq!((file.facts.find_name("key"), file.facts.find_name("value")), (None, None));
}

#[test]
fn long_values_are_cut_and_say_so() {
    let (long, many) = ("é".repeat(MAX_STRING_BYTES), "1,".repeat(MAX_ITEMS + 1));
    let text = format!("A = 'a{long}'\nB = [{many}]\nC = {}1", "1+".repeat(MAX_ITEMS));
    let file = File::new("py", &text).unwrap();
    let Shape::String(string) = file.initialiser("A").shape else { panic!("not a string") };
    assert!(string.is_cut && file.facts.string(file.initialiser("A")).is_none());
    assert_eq!(file.facts[string.text].len(), MAX_STRING_BYTES - 1);
    assert_eq!([file.initialiser("B").shape, file.initialiser("C").shape], [Shape::Other; 2]);
}

#[test]
fn literals_are_read_by_their_prefix_and_quotes() {
    let cases = [
        (r#""""#, ""),
        (r#""a\"\\\t\x41\101\u0041\u{41}""#, "a\"\\\tAAAA"),
        ("\"a\\\n    b\"", "ab"),
        (r#"@"a""\b""#, "a\"\\b"),
        (r##"r#"a"\b"#"##, "a\"\\b"),
        (r#"u8R"x(a)"b)x""#, "a)\"b"),
        ("`a\"\\b`", "a\"\\b"),
        ("\"\"\"\n    a\n      b\n    \"\"\"", "a\n  b\n"),
        ("\"open", "open"),
    ];
    for (literal, value) in cases {
        assert_eq!(unquote(literal), value, "{literal}");
    }
}
