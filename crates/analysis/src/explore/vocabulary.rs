//! From the words of people who use an application to those of people who write one.

use crowfly_index::Term;

use super::query::Word;

/// On each line, everyday words and then what code calls the same thing. A phrase has `_` between its words.
const TRANSLATIONS: &str = "\
    log_in sign_in logon: login signin auth
    log_out sign_out: logout signout
    sign_up register: signup register
    allow permit forbid may: permission access
    visitor guest: anonymous
    person people somebody: user
    picture photo: image
    preview: thumbnail
    icon: favicon logo
    voice sound: audio
    attach: attachment upload
    address: url
    folder: directory
    database: db sql
    setting preference: config
    save keep kept remember: store persist
    unsent unsaved unfinished: draft
    remove erase discard: delete strip
    edit change modify: update
    make made issue: create generate
    check verify: validate
    find search: query filter lookup
    upgrade: migrate migration
    stop prevent deny refuse: block reject
    tell told alert: notify notification
    mail: email
    download: export fetch
    background: job task worker
    hourly daily nightly periodic: cron schedule
    live realtime: stream sse websocket
    twice again: duplicate existing
    pay buy purchase: payment checkout
    cart: basket
    voucher discount: coupon
    hide hidden: redact mask
    compute: calculate
    tick untick: toggle
    todo: task
    dark: theme
    key: token
    public: share
    release: version
    automatic automatically: auto
    authentication authenticate authorization: auth";

/// The terms that code may have in place of a question's words.
pub(super) fn alternatives(words: &[Word<'_>]) -> Vec<Term> {
    let roots = Vec::from_iter(words.iter().map(|it| root(it.text)));
    let is_said = |phrase: &str| {
        let wanted = Vec::from_iter(phrase.split('_').map(root));
        roots.windows(wanted.len()).any(|it| it == wanted)
    };
    let lines = TRANSLATIONS.lines().filter_map(|it| it.split_once(':'));
    let said = lines.filter(|(everyday, _)| everyday.split_whitespace().any(is_said));
    said.flat_map(|(_, in_code)| in_code.split_whitespace().map(Term::of)).collect()
}

/// Stemming leaves short words alone, and `logging` has to meet `log`.
fn root(word: &str) -> Term {
    let word = word.to_lowercase();
    let stem = ["ing", "ed"].iter().find_map(|it| word.strip_suffix(it)).filter(|it| it.len() >= 3);
    Term::of(stem.unwrap_or(&word))
}
