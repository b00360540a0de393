//! The caller decides how an answer spells the questions that it suggests.

use crowfly_index::Options;
use crowfly_query::{MIN_TOKENS, Notation, Question, Request, Workspace};

struct Links;

impl Notation for Links {
    fn request(&self, request: &Request) -> String {
        let arguments = request.arguments().into_iter().map(|(name, value)| format!("&{name}={value}"));
        format!("/ask?{}", arguments.collect::<String>())
    }

    fn offset(&self, _: &Question, offset: usize) -> String {
        format!("&skip={offset}")
    }

    fn no_budget(&self) -> String {
        "&everything".to_owned()
    }

    fn sender(&self) -> &str {
        "browser"
    }
}

#[test]
fn follow_ups_are_tool_calls_until_a_notation_is_set() {
    let root = tempfile::tempdir().unwrap();
    let functions: String = (0..200).map(|number| format!("def step{number}(): pass\n")).collect();
    std::fs::write(root.path().join("steps.py"), functions).unwrap();
    let mut workspace = Workspace::new(Some(root.path().to_owned()), Options::default());
    let outline = Question::Symbol { symbol: "steps.py".to_owned(), role: None };
    let answers = |workspace: &mut Workspace| {
        let mut text = workspace.hint("step7").unwrap().unwrap().text().to_owned();
        for question in [outline.clone(), Question::Unused] {
            let request = Request { max_tokens: Some(MIN_TOKENS), ..Request::new(question) };
            text += workspace.ask(&request).unwrap().page.text();
        }
        text
    };

    let text = answers(&mut workspace);
    for expected in ["code-graph: step7", "Next: query_symbol(symbol=\"steps.py\", offset=", "more: offset="]
    {
        assert!(text.contains(expected), "{expected} in {text}");
    }

    workspace.set_notation(Links);
    let text = answers(&mut workspace);
    for expected in
        ["browser: step7", "Next: /ask?&symbol=\"steps.py\"&offset=", "more: &skip=", "or &everything."]
    {
        assert!(text.contains(expected), "{expected} in {text}");
    }
    assert!(!text.contains("query_symbol"), "{text}");
}
