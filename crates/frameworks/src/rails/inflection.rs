//! The plurals of English by which Rails names tables, classes and routes. A project's own inflections are not read.

use heck::ToUpperCamelCase;

const UNCOUNTABLE: &str = "equipment information rice money species series fish sheep jeans police news";

/// How a singular ends and how its plural does. The first that fits counts. A leading `_` asks for a whole word.
const ENDINGS: [(&str, &str); 32] = [
    ("person", "people"),
    ("_man", "_men"),
    ("_woman", "_women"),
    ("child", "children"),
    ("_ox", "_oxen"),
    ("mouse", "mice"),
    ("quiz", "quizzes"),
    ("movie", "movies"),
    ("zombie", "zombies"),
    ("cookie", "cookies"),
    ("matrix", "matrices"),
    ("vertex", "vertices"),
    ("index", "indices"),
    ("status", "statuses"),
    ("alias", "aliases"),
    ("_bus", "_buses"),
    ("analysis", "analyses"),
    ("diagnosis", "diagnoses"),
    ("thesis", "theses"),
    ("datum", "data"),
    ("medium", "media"),
    ("cache", "caches"),
    ("knife", "knives"),
    ("_life", "_lives"),
    ("wife", "wives"),
    ("lf", "lves"),
    ("ss", "sses"),
    ("x", "xes"),
    ("ch", "ches"),
    ("sh", "shes"),
    ("tomato", "tomatoes"),
    ("quy", "quies"),
];

fn replace_ending(
    name: &str,
    mut pairs: impl Iterator<Item = (&'static str, &'static str)>,
) -> Option<String> {
    if crate::spelled::lists(UNCOUNTABLE, name.rsplit('_').next()?) {
        return Some(name.to_owned());
    }
    let marked = format!("_{name}");
    pairs.find_map(|(from, to)| Some(format!("{}{to}", marked.strip_suffix(from)?).get(1..)?.to_owned()))
}

pub(crate) fn plural(name: &str) -> String {
    replace_ending(name, ENDINGS.into_iter()).unwrap_or_else(|| match name.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ if name.ends_with('s') => name.to_owned(),
        _ => format!("{name}s"),
    })
}

pub(crate) fn singular(name: &str) -> String {
    let regular = [("ies", "y"), ("ss", "ss"), ("status", "status"), ("s", "")];
    replace_ending(name, ENDINGS.into_iter().map(|(one, many)| (many, one)).chain(regular))
        .unwrap_or_else(|| name.to_owned())
}

/// `Admin::LineItem` for `admin/line_item`.
pub(crate) fn class_name(path: &str) -> String {
    Vec::from_iter(path.split('/').map(|it| it.to_upper_camel_case())).join("::")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_plural_leads_back_to_its_singular() {
        let pairs = "story stories, day days, address addresses, sales_person sales_people, \
                     issue_status issue_statuses, box boxes, news news, human humans, \
                     shelf shelves, response responses, batch batches";
        for (one, many) in pairs.split(", ").filter_map(|it| it.split_once(' ')) {
            assert_eq!((super::plural(one), super::singular(many)), (many.to_owned(), one.to_owned()));
        }
    }
}
