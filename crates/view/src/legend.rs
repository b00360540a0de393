//! What the kinds of arrows in a picture mean, and the one colour of box that no word explains.

use crowfly_query::picture::{Edge, Look, Picture, Scene};
use maud::{Markup, html};

pub(crate) fn of(picture: &Picture) -> Markup {
    let alarm = if matches!(picture.address.scene, Scene::Change { .. }) {
        "needs attention"
    } else {
        "closes a cycle"
    };
    let has = |is_of_kind: fn(&Edge) -> bool| picture.edges.iter().any(|it| !it.is_tether && is_of_kind(it));
    let kinds = [
        ("", "exact", has(|it| !it.is_possible && !it.is_link && !it.is_alarming)),
        ("possible", "possible", has(|it| it.is_possible)),
        ("link", "link: request, RPC or event", has(|it| it.is_link)),
        ("alarming", alarm, has(|it| it.is_alarming)),
    ];
    let present = kinds.iter().filter(|(.., is_present)| *is_present);
    html! {
        ul.legend aria-label="Legend" {
            @for (class, words, _) in present {
                li {
                    svg.sample.(class) width="34" height="12" aria-hidden="true" {
                        path.line d="M0 6H25" stroke-width="1.6" {}
                        path.head d="M33 6L25 1.5V10.5Z" {}
                    }
                    (words)
                }
            }
            @if picture.nodes.iter().any(|it| it.look == Look::Test) {
                li { svg.swatch width="20" height="12" aria-hidden="true" { rect x="1" y="1" width="18" height="10" rx="2" {} } "test" }
            }
        }
    }
}
