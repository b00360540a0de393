//! Calls that only tell a mock what to expect, and so send nothing.

use crowfly_facts::CallSite;
use crowfly_resolve::FileId;

use crate::Analysis;

/// The matchers and checks of Mockito, Moq, NSubstitute, FakeItEasy and gomock.
const WORDS: [&str; 13] = [
    "any",
    "argThat",
    "capture",
    "eq",
    "verify",
    "Arg",
    "IsAny",
    "DidNotReceive",
    "Received",
    "ReceivedWithAnyArgs",
    "DidNotReceiveWithAnyArgs",
    "Ignored",
    "EXPECT",
];

pub(crate) fn is_expectation(analysis: &Analysis<'_>, file: FileId, call: &CallSite) -> bool {
    let facts = analysis.view.facts(file);
    analysis.view.is_test_file(file)
        && facts.references_in(call.span).iter().any(|it| WORDS.contains(&&facts[it.name]))
}
