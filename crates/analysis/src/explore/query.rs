//! Reading a question: its words, the names in it, and what may stand somewhere verbatim.

use crowfly_index::{Term, for_each_term};
use crowfly_text::{for_each_word, parts_of};

use super::vocabulary;

/// Sets of terms and of words are bit masks.
pub(super) const MOST_TERMS: usize = 64;
const MOST_LITERALS: usize = 6;
const MOST_SELECTORS: usize = 12;
/// Beside 1 for a word, the weights of a name of several parts, of two words run together, and of a vague word.
const NAME_WEIGHT: f32 = 1.3;
const PAIR_WEIGHT: f32 = 0.2;
const VAGUE_WEIGHT: f32 = 0.3;
/// The weight of what code may call a word.
const ALTERNATIVE_WEIGHT: f32 = 0.6;
const QUESTION_WORDS: [&str; 7] = ["how", "what", "when", "where", "which", "who", "why"];
/// What people say of any fault, wish or flow. Code seldom says it, so it would pass for a rare and telling word.
const VAGUE: &str = "add allow always break broken bug cause certain correct correctly crash ensure fail fix \
    flow implement impossible improve incorrect incorrectly issue just like longer make multiple need new possible \
    prevent problem properly reach regression sometimes specific still support unable unexpected unnecessary want way wrong wrongly \
    become come decide end get got kept know made many other see stay tell told turn up";
/// The grammar of a question, which says nothing about its subject.
const FILLERS: &str = "a about after all also an and any are as at be because been before being but by can cannot could \
    did do does doesn doing don done even for from had happen happens has have how i if in instead into is isn it its \
    me more my no not of on only or our should show so some such than that the their them then there these they \
    this those to too use used using was we were what when where which while who why will with without work works \
    would you am another anybody anyone anything itself myself somebody someone something themselves until whether \
    whom whose your 如何 怎么 怎样 什么 哪里 在哪 为什";

/// A term to look for.
pub(super) struct QueryTerm<'q> {
    pub(super) term: Term,
    pub(super) weight: f32,
    /// For a name of several parts, its spelling.
    pub(super) name: Option<&'q str>,
}

pub(super) struct Word<'q> {
    pub(super) text: &'q str,
    /// Whether it is only the grammar of the question.
    pub(super) is_filler: bool,
}

pub(super) struct Query<'q> {
    pub(super) terms: Vec<QueryTerm<'q>>,
    /// Every word in order.
    pub(super) words: Vec<Word<'q>>,
    /// What is written as code: `Order.amount`, `src/order.py:12`, `total()`.
    pub(super) selectors: Vec<&'q str>,
    pub(super) literals: Vec<&'q str>,
    pub(super) wants_tests: bool,
    /// Whether it asks how something comes about, rather than where it is.
    pub(super) wants_flow: bool,
    /// Whether it is a question or has only plain words, unlike the title of a bug that names the code.
    pub(super) is_descriptive: bool,
}

impl<'q> Query<'q> {
    pub(super) fn new(text: &'q str) -> Self {
        let mut words = Vec::new();
        for_each_word(text, |_, word| {
            words.push(Word {
                text: word,
                is_filler: FILLERS.split(' ').any(|it| it.eq_ignore_ascii_case(word)),
            })
        });
        if words.iter().all(|word| word.is_filler) {
            words.iter_mut().for_each(|word| word.is_filler = false);
        }
        let lowercase = format!(" {} ", text.to_lowercase());
        let asks = [
            " tests ",
            " tested",
            " test for ",
            " test of ",
            " test that ",
            " which test ",
            " test case",
            "测试",
        ];
        let selectors = selectors(text);
        let is_question = text.trim_end().ends_with(['?', '？'])
            || words
                .first()
                .is_some_and(|word| QUESTION_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word.text)));
        let is_descriptive = is_question || selectors.is_empty();
        let alternatives = if is_descriptive { vocabulary::alternatives(&words) } else { Vec::new() };
        Self {
            terms: terms(&words, &alternatives),
            selectors,
            is_descriptive,
            literals: literals(text, words.len()),
            wants_tests: asks.iter().any(|it| lowercase.contains(it)),
            wants_flow: [
                " how ",
                " flow",
                " reach",
                " happens ",
                " lifecycle",
                "如何",
                "怎么",
                "怎样",
                "流程",
            ]
            .iter()
            .any(|it| lowercase.contains(it)),
            words,
        }
    }

    /// The share of its own telling words that a mask of terms has.
    pub(super) fn share_of(&self, mask: u64) -> f32 {
        let telling = self.terms.iter().enumerate().filter(|(_, it)| it.weight > ALTERNATIVE_WEIGHT);
        let had = telling.clone().filter(|(position, _)| mask >> position & 1 == 1);
        had.count() as f32 / telling.count().max(1) as f32
    }
}

fn terms<'q>(words: &[Word<'q>], alternatives: &[Term]) -> Vec<QueryTerm<'q>> {
    let mut terms: Vec<QueryTerm<'q>> = Vec::new();
    let vague: Vec<Term> = VAGUE.split(' ').map(Term::of).collect();
    let mut add = |term, weight: f32, name: Option<&'q str>| match terms.iter_mut().find(|it| it.term == term)
    {
        Some(known) => (known.weight, known.name) = (known.weight.max(weight), known.name.or(name)),
        None => terms.push(QueryTerm { term, weight, name }),
    };
    for word in words.iter().filter(|word| !word.is_filler).map(|word| word.text) {
        let parts = parts_of(word).count();
        let weight = if vague.contains(&Term::of(word)) { VAGUE_WEIGHT } else { (parts as f32).powf(-0.3) };
        for_each_term(word, false, |term| add(term, weight, None));
        if parts > 1 {
            add(Term::of(word), NAME_WEIGHT, Some(word));
        }
    }
    alternatives.iter().for_each(|&term| add(term, ALTERNATIVE_WEIGHT, None));
    // "order by" is also `order_by`.
    for pair in words.windows(2).filter(|pair| !pair[0].is_filler && pair[0].text.is_ascii()) {
        add(Term::of(&[pair[0].text, pair[1].text].concat()), PAIR_WEIGHT, None);
    }
    // Of a long text, names count before parts and parts before pairs.
    terms.sort_by(|left, right| right.weight.total_cmp(&left.weight));
    terms.truncate(MOST_TERMS);
    terms
}

fn selectors(text: &str) -> Vec<&str> {
    let pieces: Vec<&str> = text
        .split(|it: char| it.is_whitespace() || it == ',' || it >= '\u{2e80}')
        .filter(|it| !it.is_empty())
        .collect();
    let mut selectors = Vec::new();
    for (position, piece) in pieces.iter().enumerate() {
        let is_edge = |it: char| !it.is_alphanumeric() && it != '_';
        // Of `Order.total(tax=0)` the arguments go, and of `(see` only the bracket.
        let unopened = piece.trim_start_matches(is_edge);
        let call = unopened.split_once('(');
        let bare = call.map_or(unopened, |it| it.0).trim_end_matches("'s").trim_end_matches(is_edge);
        let is_marked = piece.starts_with('`') || call.is_some();
        let is_capital = position > 0
            && bare.starts_with(char::is_uppercase)
            && (bare.contains(char::is_lowercase) || bare.len() == 1 && !"AI".contains(bare));
        let is_code = is_marked || is_capital || bare.contains(['_', '.', ':']) || parts_of(bare).count() > 1;
        if (is_code || pieces.len() == 1) && !bare.is_empty() && !selectors.contains(&bare) {
            selectors.push(bare);
        }
    }
    selectors.truncate(MOST_SELECTORS);
    selectors
}

/// What stands in quotes, each line, and the message in `SomeError: message`.
fn literals(text: &str, words: usize) -> Vec<&str> {
    let quoted = ['"', '`'].into_iter().flat_map(|quote| text.split(quote).skip(1).step_by(2));
    let is_phrase =
        |it: &&str| it.split_whitespace().count() >= 3 || it.chars().filter(|it| !it.is_ascii()).count() >= 4;
    let lines =
        text.lines().rev().flat_map(|line| [Some(line), line.split_once(": ").map(|it| it.1)]).flatten();
    // A key such as `order.not-found` is one piece of several words.
    let key = (words > 1 && !text.trim().contains(' ')).then_some(text);
    let all = quoted
        .filter(|it| it.contains([' ', '-', '.', '/']) || !it.is_ascii())
        .chain(lines.filter(is_phrase))
        .chain(key);
    let mut literals: Vec<&str> = Vec::new();
    for literal in
        all.map(|it| it.trim().trim_matches(['"', '\'', '`']).trim_end_matches(['.', '?', '。', '？']))
    {
        if literal.len() >= 4 && literal.contains(char::is_alphanumeric) && !literals.contains(&literal) {
            literals.push(literal);
        }
    }
    literals.truncate(MOST_LITERALS);
    literals
}
