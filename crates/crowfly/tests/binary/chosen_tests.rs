//! Tests are chosen for what they reach by a URL, the name of a route, an event or a string.

use crate::project::Project;

const GYM: &str = r#"
-- gym/__init__.py --
-- gym/settings.py --
INSTALLED_APPS = ["gym"]
ROOT_URLCONF = "gym.urls"
MIDDLEWARE = ["gym.middleware.count_visit"]
-- gym/middleware.py --
def count_visit(get_response):
    return "counted"
-- gym/views.py --
from django.dispatch import Signal, receiver
from django.shortcuts import redirect

opened = Signal()

@receiver(opened)
def ring_bell(sender):
    return "rung"

def open_locker(request, number):
    opened.send(None)
    return "open"

def timetable(request):
    return "yoga"

def home(request):
    return redirect("timetable")

def sauna(request):
    return "steam"
-- gym/urls.py --
from django.urls import path
from gym import views

urlpatterns = [
    path("", views.home),
    path("lockers/<int:number>/open/", views.open_locker),
    path("timetable/", views.timetable, name="timetable"),
    path("sauna/", views.sauna),
]
-- gym/management/commands/sweep.py --
from django.core.management.base import BaseCommand

class Command(BaseCommand):
    def handle(self):
        return "swept"
-- gym/mail.py --
from django.template.loader import render_to_string

def compose(kind):
    kind.get("tone")
    return render_to_string(f"mail/{kind}.html")
-- gym/templatetags/tone.py --
from django import template

register = template.Library()

@register.simple_tag(name="greeting")
def greet():
    return "hello"
-- gym/templates/mail/welcome.html --
{% load tone %}{% greeting %}
-- gym/tests/test_mail.py --
from gym.mail import compose

def test_greets(kind):
    compose(kind)
-- gym/tests/test_tag.py --
from django.template import Template

def test_renders():
    Template("{% load tone %}{% greeting %}").render()
-- gym/tests/test_page.py --
from django.template import Template

def test_includes():
    Template("{% include 'mail/welcome.html' %}").render()
-- gym/tests/test_url.py --
from django.test import TestCase

class Keys(TestCase):
    def setUp(self):
        self.url = f"/lockers/{self.number}/open/"

    def test_turns(self):
        self.client.post(self.url)
-- gym/tests/test_name.py --
from django.test import TestCase
from django.urls import reverse

class Classes(TestCase):
    def get(self, url):
        return self.client.get(url)

    def test_lists(self):
        self.get(reverse("timetable"))
-- gym/tests/test_redirect.py --
from django.test import TestCase

class Home(TestCase):
    def test_follows(self):
        self.client.get("/", follow=True)
-- gym/tests/test_command.py --
from django.core.management import call_command

def test_sweeps():
    call_command("sweep")
"#;

/// The tests that are chosen once a returned word changes, and what is said about them.
fn chosen(project: &Project, path: &str, word: &str) -> (String, String) {
    project.replace(path, &format!("return \"{word}\""), "return None");
    let output = project.run(&["impact", "--tests"]);
    project.run_git(&["checkout", "--quiet", "."]);
    let text = String::from_utf8(output.stdout).unwrap();
    let mut names = Vec::from_iter(
        text.lines().map(|it| it.trim_start_matches("gym/tests/test_").trim_end_matches(".py")),
    );
    names.sort_unstable();
    (names.join(" "), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn only_those_that_reach_the_change() {
    let project = Project::committed(GYM);
    for (path, word, tests) in [
        ("gym/views.py", "open", "url"),
        ("gym/views.py", "rung", "url"),
        ("gym/views.py", "yoga", "name redirect"),
        ("gym/templatetags/tone.py", "hello", "mail page tag"),
        ("gym/management/commands/sweep.py", "swept", "command"),
    ] {
        assert_eq!(chosen(&project, path, word), (tests.to_owned(), String::new()), "{word}");
    }
}

#[test]
fn more_where_the_way_is_not_known() {
    let project = Project::committed(GYM);
    let (tests, notes) = chosen(&project, "gym/middleware.py", "counted");
    assert_eq!(tests, "name redirect url");
    assert!(notes.contains("No test can be followed to count_visit"), "{notes}");

    let class = "class count_visit:\n    def __init__(self):\n        return \"counted\"\n";
    project.write("gym/middleware.py", class);
    project.write(
        "gym/tests/test_made.py",
        "from gym.middleware import count_visit\ndef test_it():\n    count_visit()\n",
    );
    project.commit();
    assert_eq!(chosen(&project, "gym/middleware.py", "counted").0, "made name redirect url");

    let unknown = "def test_each(client, pages):\n    for page in pages:\n        client.get(page)\n";
    project.write("gym/tests/test_unknown.py", unknown);
    project.commit();
    let (tests, notes) = chosen(&project, "gym/views.py", "steam");
    assert_eq!(tests, "unknown");
    assert!(notes.contains("followed to sauna") && notes.contains("gym/tests/test_unknown.py:3"), "{notes}");
}

#[test]
fn a_request_is_among_the_uses_of_a_changed_handler() {
    let project = Project::committed(GYM);
    project.replace("gym/views.py", "return \"open\"", "return None");
    let text = project.text(&["impact"]);
    assert!(text.contains("1 use of a changed body, via POST /lockers/<int:number>/open/"), "{text}");
}

#[test]
fn a_request_to_a_route_that_is_gone_dangles() {
    let project = Project::committed(GYM);
    project.replace("gym/urls.py", "/open/", "/unlock/");
    let text = project.text(&["impact"]);
    assert!(
        text.contains("1 dangling use of open_locker") && text.contains("self.client.post(self.url)"),
        "{text}"
    );
    assert_eq!(project.text(&["impact", "--tests"]), "gym/tests/test_url.py\n");
}

#[test]
fn a_request_loads_the_file_of_its_handler() {
    let project = Project::committed(GYM);
    project.replace("gym/views.py", "opened = Signal()", "opened = Signal()\nassert False");
    let chosen = String::from_utf8(project.run(&["impact", "--tests"]).stdout).unwrap();
    assert!(chosen.contains("test_url.py") && !chosen.contains("test_command.py"), "{chosen}");
}

#[test]
fn a_tag_is_found_and_kept_under_the_name_that_it_is_registered_with() {
    let project = Project::committed(GYM);
    assert!(project.text(&["symbol", "greet"]).contains("gym/templates/mail/welcome.html"));
    project.text(&["rename", "greet", "hail", "--write"]);
    assert_eq!(project.git_text(&["diff", "--name-only"]), "gym/templatetags/tone.py\n");
}

#[test]
fn a_class_that_a_test_passes_on_may_be_constructed() {
    let project = Project::committed(
        r#"
-- rooms.py --
class Room:
    def __init__(self):
        self.size = 1

class Hall(Room): ...

MAIN = lambda: Room()
-- test_rooms.py --
from rooms import Hall

def test_any(kind=Hall):
    kind()
"#,
    );
    project.replace("rooms.py", "= 1", "= 2");
    assert_eq!(project.text(&["impact", "--tests"]), "test_rooms.py\n");
}
