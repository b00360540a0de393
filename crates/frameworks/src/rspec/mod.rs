//! RSpec and Minitest. Ruby's front end reads their groups. This adds the modules and contexts that groups share.

use crowfly_facts::{Expr, FileFacts, LinkKind};

use crate::sends::{MAIN, Send, is_test};
use crate::spelled::{lists, word};
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["ruby"],
    stubs: &[
        Stub { path: "ruby/libraries/minitest.rbs", text: include_str!("minitest.rbs") },
        Stub { path: "ruby/libraries/rspec.rbs", text: include_str!("rspec.rbs") },
    ],
    extend,
    ..Framework::EMPTY
};

fn extend(path: &str, facts: FileFacts) -> FileFacts {
    if !is_test(path) {
        return facts;
    }
    let configures = |it: &Send| it.name == "configure" && word(&facts, it.receiver) == "RSpec";
    let calls = Send::all(&facts, |it| lists("configure include include_context include_examples", it));
    let configured = calls
        .iter()
        .enumerate()
        .filter(|it| configures(it.1))
        .flat_map(|(at, it)| it.within(&calls[at + 1..]));
    let included = configured.filter(|it| it.name == "include" && it.class.is_none());
    // `config.include Helpers`
    let modules = Vec::from_iter(included.filter_map(|it| {
        let Expr::Call { arguments, .. } = facts[it.call] else { return None };
        Some(facts[arguments].first()?.value)
    }));
    let shared = calls.iter().filter(|it| it.name.starts_with("include_"));
    let shared =
        Vec::from_iter(shared.filter_map(|it| Some((it.class.filter(|&it| it != MAIN)?, it.first()?))));
    if modules.is_empty() && shared.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    for module in modules {
        let methods = out.add(Expr::Instance(module));
        out.offer(LinkKind::Context, "example groups", methods);
    }
    for (group, title) in shared {
        let (members, context) =
            (out.members(group), out.link(LinkKind::Context, &format!("examples {}", title.text)));
        out.glob(members, context);
    }
    out.finish()
}
