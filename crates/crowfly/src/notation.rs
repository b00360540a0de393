//! How crowfly's answers spell the questions that they suggest.

use crowfly_query::{Notation, Question, Request};

use crate::server;

/// A question is spelled as a call of its tool, and as a command where no tool asks it. Most answers
/// are read by agents, also those of the command line.
pub(crate) struct ToolCalls;

impl Notation for ToolCalls {
    fn request(&self, request: &Request) -> String {
        let tool = match request.question {
            Question::Symbol { .. } => server::QUERY_SYMBOL,
            Question::Callers { .. } | Question::Paths { .. } => server::GRAPH_CALLERS,
            Question::Explore { .. } => server::EXPLORE_CODE,
            Question::Impact { only_tests: false, .. } => server::CHANGE_IMPACT,
            Question::Impact { only_tests: true, .. } => return "`crowfly impact --tests`".to_owned(),
            Question::Unused => return "`crowfly unused`".to_owned(),
        };
        let arguments: Vec<String> =
            request.arguments().iter().map(|(name, value)| format!("{name}={value}")).collect();
        format!("{tool}({})", arguments.join(", "))
    }

    fn offset(&self, question: &Question, offset: usize) -> String {
        if *question == Question::Unused { format!("--offset {offset}") } else { format!("offset={offset}") }
    }

    fn no_budget(&self) -> String {
        "--all".to_owned()
    }

    fn sender(&self) -> &str {
        server::NAME
    }
}
