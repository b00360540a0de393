//! `view`, spoken to over a plain socket. What its pictures look like is tested in a browser, in `tests/browser`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use crate::project::Project;

const ORCHARD: &str = "
-- trees/pear.py --
def ripen():
    return 1

def pick():
    return ripen()
-- trees/plum.py --
def pick():
    return 2
";

struct Viewer {
    process: Child,
    host: String,
    token: String,
}

impl Viewer {
    fn start(project: &Project) -> Self {
        Self::of(project.command(&["view", "--no-open"]))
    }

    fn of(mut command: Command) -> Self {
        let mut process =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let parts = Vec::from_iter(line.split('/').map(str::to_owned));
        Self { process, host: parts[2].clone(), token: parts[3].clone() }
    }

    fn send(&self, request: &str, headers: &[&str]) -> String {
        let host = if headers.iter().any(|it| it.starts_with("Host")) {
            ""
        } else {
            &format!("Host: {}\r\n", self.host)
        };
        let headers = String::from_iter(headers.iter().map(|it| format!("{it}\r\n")));
        let (mut socket, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        socket
            .write_all(format!("{request} HTTP/1.1\r\n{host}{headers}Connection: close\r\n\r\n").as_bytes())
            .unwrap();
        socket.read_to_string(&mut response).unwrap();
        response
    }

    /// Without the marks where long names may wrap.
    fn picture(&self, query: &str) -> String {
        self.send(&format!("GET /{}/picture?{query}", self.token), &[]).replace("<wbr>", "")
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

/// The texts that lie between two marks.
fn between<'t>(text: &'t str, start: &str, end: &str) -> Vec<&'t str> {
    text.split(start).skip(1).map(|it| it.split(end).next().unwrap()).collect()
}

fn boxes(picture: &str) -> Vec<&str> {
    Vec::from_iter(
        between(picture, "<text class=\"title\"", "<").into_iter().map(|it| it.split_once('>').unwrap().1),
    )
}

/// What each arrow says of itself.
fn arrows(picture: &str) -> Vec<&str> {
    let mut all = Vec::from_iter(
        between(picture, "<a class=\"edge", "</a>").into_iter().flat_map(|it| between(it, "<title>", "<")),
    );
    all.sort_unstable();
    all
}

/// The queries that the links of a class lead to.
fn links(picture: &str, class: &str) -> Vec<String> {
    between(picture, &format!("<a class=\"{class}\" href=\"?"), "\"")
        .iter()
        .map(|it| it.replace("&amp;", "&"))
        .collect()
}

#[test]
fn only_its_own_page_is_answered() {
    let project = Project::new(ORCHARD);
    let viewer = Viewer::start(&project);
    let own = format!("GET /{}/picture?q=ripen", viewer.token);
    let status = |request: &str, headers: &[&str]| viewer.send(request, headers)[9..12].to_owned();
    assert!(viewer.host.starts_with("127.0.0.1:") && viewer.token.len() == 32);
    assert_ne!(viewer.token, Viewer::start(&project).token);

    assert_eq!(status(&own, &[]), "200");
    assert_eq!(status(&own, &[&format!("Origin: http://{}", viewer.host)]), "200");
    assert_eq!(status(&own, &["Host: localhost:9000", "Origin: http://localhost:9000"]), "200");
    for header in [
        "Host: shop.example",
        "Host: localhost.example:80",
        "Origin: http://shop.example",
        "Origin: null",
        "Origin: http://127.0.0.1:1",
    ] {
        assert_eq!(status(&own, &[header]), "403", "{header}");
    }
    let wrong = format!("GET /{}/picture", "0".repeat(32));
    for request in
        ["GET /", "GET /picture", "GET /main.js", &wrong, &format!("GET /{}/", &viewer.token[..31])]
    {
        let response = viewer.send(request, &[]);
        assert!(response.contains(" 403 ") && response.contains("lacks the token"), "{request}");
        assert!(!response.contains(&viewer.token));
    }
    for method in ["POST", "PUT", "DELETE"] {
        assert_eq!(status(&own.replace("GET", method), &["Content-Length: 0"]), "405");
    }
    let page = viewer.send(&format!("GET /{}/", viewer.token), &[]);
    assert!(
        page.contains("content-security-policy: default-src 'none'")
            && page.contains("referrer-policy: no-referrer")
    );
}

#[test]
fn nothing_but_the_indexed_source_is_served_and_no_secret_in_that() {
    let project = Project::committed(
        "-- .gitignore --\nprivate.py\n-- app.py --\ndef connect():\n    return DATABASE_KEY\n-- settings.yml --\nconnect:\n  password: hunter2hunter2\n",
    );
    project.write("private.py", "def hidden(): pass\n");
    fs::write(project.scratch.path().join("outside.py"), "def hidden(): pass\n").unwrap();
    let viewer = Viewer::start(&project);
    for query in ["in=../outside.py", "in=private.py", "symbol=../outside.py:1", "q=private.py:1"] {
        assert_eq!(boxes(&viewer.picture(query)), [""; 0], "{query}");
    }
    assert!(viewer.send(&format!("GET /{}/..%2Fapp.py", viewer.token), &[]).contains(" 404 "));
    project.write("app.py", "def password():\n    return 1\n");
    let picture = viewer.picture("q=password");
    assert!(picture.contains("password: [hidden]") && !picture.contains("hunter2"), "{picture}");
}

#[test]
fn a_picture_stays_small_however_much_is_opened() {
    let function = |level: usize, it: usize| {
        let calls = String::from_iter((0..12).map(|next| format!("    f{}_{next}()\n", level + 1)));
        format!("def f{level}_{it}():\n{}\n", if level < 9 { &calls } else { "    pass\n" })
    };
    let text = String::from_iter((0..10).flat_map(|level| (0..12).map(move |it| function(level, it))));
    let project = Project::of_files(&[("dense.py", text)]);
    let viewer = Viewer::start(&project);
    for start in ["symbol=f4_0", "flow=f0_0"] {
        let (mut picture, mut random) = (viewer.picture(start), fastrand::Rng::with_seed(7));
        for _ in 0..20 {
            let opened = links(&picture, "handle")
                .into_iter()
                .max_by_key(|it| (it.split('.').count(), random.u32(..)));
            picture = viewer.picture(&opened.unwrap());
            assert!((2..=32).contains(&boxes(&picture).len()), "{start}: {:?}", boxes(&picture));
            if picture.contains("The picture is full") {
                break;
            }
        }
        assert!(picture.contains("The picture is full"), "{start}");
    }
    let file = viewer.picture("in=dense.py");
    let (fold, drawn) = (*boxes(&file).last().unwrap(), boxes(&file).len() - 1);
    assert!(
        drawn <= 15 && fold == format!("{} more symbols", 120 - drawn) && arrows(&file).len() <= 23,
        "{fold}"
    );
}

#[test]
fn each_overload_has_an_address_that_outlasts_an_edit() {
    let project = Project::new(
        "-- Till.java --\nclass Till {\n  void pay(int cents) { round(); }\n  void pay(String card) { swipe(); }\n  void round() {}\n  void swipe() {}\n}",
    );
    let viewer = Viewer::start(&project);
    let choices = viewer.picture("q=Till.pay");
    assert!(
        choices.contains("2 symbols match") && choices.contains("?symbol=Till.java:Till.pay%402"),
        "{choices}"
    );
    project.replace("Till.java", "class Till {", "class Till {\n\n  int drawer;");
    assert_eq!(arrows(&viewer.picture("symbol=Till.java:Till.pay%402")), ["pay → swipe: exact, 1 place"]);
}

#[test]
fn a_message_counts_once_and_makes_no_cycle_with_uses() {
    let project = Project::new(
        r#"
-- core/Core.java --
package core;
import org.springframework.context.ApplicationEventPublisher;
public class Core {
    ApplicationEventPublisher events;
    void pay() { events.publishEvent(new Paid()); }
}
-- core/Paid.java --
package core;
public class Paid {}
-- mail/Receipt.java --
package mail;
class Receipt { @org.springframework.context.event.EventListener void on(core.Paid paid) {} }
-- mail/Thanks.java --
package mail;
class Thanks { @org.springframework.context.event.EventListener void on(core.Paid paid) {} }
"#,
    );
    let picture = Viewer::start(&project).picture("");
    assert_eq!(arrows(&picture), ["core/ → mail/: 1 event link", "mail/ → core/: 2 uses"]);
    assert!(picture.contains(">event Paid</text>"));
}

#[test]
fn a_package_that_is_the_whole_project_is_opened() {
    let mut files =
        vec![("tools/main.py".to_owned(), String::new()), ("shop/__main__.py".to_owned(), String::new())];
    files.push(("shop/admin/main.py".to_owned(), String::new()));
    files.extend(
        (0..9).map(|it| (format!("shop/{}/part{it}.py", ["admin", "cart", "mail"][it % 3]), String::new())),
    );
    let project =
        Project::of_files(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.clone()))));
    let picture = Viewer::start(&project).picture("");
    assert_eq!(boxes(&picture), ["shop/admin/", "shop/cart/", "shop/mail/", "shop/__main__.py", "tools/"]);
    // An entry point within another program is no program of its own.
    assert_eq!(picture.matches("node service").count(), 1);
}

#[test]
fn a_test_points_at_the_change_that_it_reaches() {
    let project = Project::committed(&format!(
        "{ORCHARD}-- test_pear.py --\nfrom trees.pear import pick\ndef test_pear():\n    pick()\n\
         -- test_plum.py --\nfrom trees.plum import pick\ndef test_plum():\n    pick()\n"
    ));
    project.replace("trees/pear.py", "return 1", "return 3");
    project.replace("trees/plum.py", "return 2", "return 4");
    assert_eq!(
        arrows(&Viewer::start(&project).picture("change=")),
        [
            "pick → ripen: exact, 1 place",
            "test_pear.py reaches ripen: 2 steps",
            "test_plum.py reaches pick: 1 step"
        ]
    );
}

#[test]
fn a_symbol_whose_import_is_gone_is_not_called_removed() {
    let project = Project::committed(&format!(
        "{ORCHARD}-- jam.py --\nfrom trees.pear import ripen\ndef boil():\n    ripen()\n"
    ));
    project.replace("jam.py", "from trees.pear import ripen\n", "");
    let picture = Viewer::start(&project).picture("change=");
    assert_eq!(arrows(&picture), ["boil → ripen: exact, 1 place"]);
    assert!(picture.contains("1 place dangling") && !picture.contains("node removed"));
}

#[test]
fn a_picture_that_would_not_fit_is_folded_and_stays_so_under_a_click() {
    let chain =
        |it: usize| (format!("stage{it:02}/work.py"), format!("from stage{:02}.work import run\n", it + 1));
    let files = Vec::from_iter(
        (0..17).map(chain).chain([("stage17/work.py".to_owned(), "def run(): pass\n".to_owned())]),
    );
    let project =
        Project::of_files(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.clone()))));
    let viewer = Viewer::start(&project);
    let picture = viewer.picture("");
    assert_eq!(boxes(&picture).last(), Some(&"4 more folders"));
    let selected = viewer.picture(links(&picture, "box").last().unwrap());
    assert!(selected.contains("Not drawn <span") && boxes(&selected) == boxes(&picture));
}

#[test]
fn output_saves_a_picture_or_says_why_not() {
    let project = Project::new(ORCHARD);
    let path = project.scratch.path().join("picture.html");
    let save = |arguments: &[&str]| {
        let output = project.run(&[&["view", "--output", path.to_str().unwrap()], arguments].concat());
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(save(&["ripen"]), (0, String::new()));
    let saved = fs::read_to_string(&path).unwrap();
    assert_eq!(arrows(&saved), ["pick → ripen: exact, 1 place"]);

    for (arguments, status, words) in [
        (
            &["pick"][..],
            1,
            "2 symbols match. Choose one.\n  pick  trees/pear.py:4\n  pick  trees/plum.py:1\n",
        ),
        (&["nowhere"], 1, "No symbol nowhere"),
        (&["--change"], 2, "not in a git repository"),
        (&["--editor", "ed"], 2, "give one of vscode,"),
        (&[&"long".repeat(2000)], 2, "longer than 4096 bytes"),
    ] {
        let (code, errors) = save(arguments);
        assert!(code == status && errors.contains(words), "{code}: {errors}");
        assert_eq!(fs::read_to_string(&path).unwrap(), saved);
    }
}

#[test]
fn an_empty_project_says_what_to_do() {
    let project = Project::new("-- notes.txt --\nNothing yet.");
    let viewer = Viewer::start(&project);
    assert!(viewer.picture("").contains("<code>crowfly status</code> says what is indexed"));
    assert!(viewer.picture("flow=").contains("No routes were found"));
    assert!(viewer.picture("in=gone/").contains("may have been moved or removed"));
}

#[test]
fn places_open_in_the_editor_that_the_environment_names() {
    let project = Project::new(ORCHARD);
    for (variable, value, start, end) in [
        ("EDITOR", "vim", "vscode://file/", "/trees/pear.py:1:5"),
        ("VISUAL", "/opt/bin/cursor --wait", "cursor://file/", "/trees/pear.py:1:5"),
        ("CROWFLY_EDITOR", "pycharm", "pycharm://open?file=", "/trees/pear.py&amp;line=1"),
        ("CROWFLY_EDITOR", "mine://{path}#{line}", "mine://", "/trees/pear.py#1"),
    ] {
        let mut command = project.command(&["view", "--no-open"]);
        command.env(variable, value);
        let picture = Viewer::of(command).picture("q=ripen");
        let address = between(&picture, "<a class=\"place\" href=\"", "\"")[0];
        assert!(address.starts_with(start) && address.ends_with(end), "{address}");
    }
}

#[cfg(unix)]
#[test]
fn the_browser_gets_the_address_of_the_selector() {
    let project = Project::new(ORCHARD);
    let pipe = project.scratch.path().join("opened");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut command = project.command(&["view", "ripen"]);
    command.env("BROWSER", format!("sh -c 'printf %s \"$0\" > {}'", pipe.display()));
    let viewer = Viewer::of(command);
    assert_eq!(
        fs::read_to_string(&pipe).unwrap(),
        format!("http://{}/{}/?q=ripen", viewer.host, viewer.token)
    );
}
