//! The questions that crowfly answers, as text and JSON under a budget.
