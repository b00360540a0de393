//! How one name is spelled within a relative's: `amount` in `getAmount`, `_amount` and `:unit-amount`.

use std::cmp::Reverse;

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

/// The styles in which a relative may spell a name, the least changed first.
const STYLES: [fn(&str) -> String; 9] = [
    str::to_owned,
    capitalised,
    decapitalised,
    str::to_upper_camel_case,
    str::to_lower_camel_case,
    str::to_snake_case,
    str::to_kebab_case,
    str::to_shouty_snake_case,
    str::to_lowercase,
];

/// A name without the marks of a private field, and then without the `is` of a boolean if it has one.
pub(crate) fn stems(name: &str) -> Vec<&str> {
    let after = |text: &'_ str, prefix: &str| -> Option<usize> {
        let rest = text.strip_prefix(prefix)?;
        (rest.starts_with(char::is_uppercase) || rest.len() > 1 && rest.starts_with('_'))
            .then_some(prefix.len())
    };
    let bare = name.trim_matches(['#', '_']);
    let bare =
        if bare.is_empty() { name } else { bare[after(bare, "m").unwrap_or(0)..].trim_start_matches('_') };
    [bare].into_iter().chain(after(bare, "is").map(|it| bare[it..].trim_start_matches('_'))).collect()
}

pub(crate) fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn decapitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn command_stem(method: &str) -> &str {
    let stem = method.strip_prefix("On").filter(|it| it.starts_with(char::is_uppercase)).unwrap_or(method);
    stem.strip_suffix("Async").unwrap_or(stem)
}

/// What `word` becomes when the name `old` within it becomes `new`. None if it does not hold that name.
pub(crate) fn respelled(word: &str, old: &str, new: &str) -> Option<String> {
    if word == old {
        return Some(new.to_owned());
    }
    // A method's command leaves out its `On` and its `Async`.
    let command =
        word.strip_prefix(command_stem(old)).filter(|it| matches!(*it, "Command" | "CancelCommand"));
    if let Some(ending) = command {
        return Some(format!("{}{ending}", command_stem(new)));
    }
    let (olds, news) = (stems(old), stems(new));
    // `isOpen` and `setOpen` both spell the field `isOpen`, and the field `open` too.
    let has_verb = stems(word).len() > 1 && olds.len() == 1;
    for (position, &old) in olds.iter().enumerate() {
        let new = news[if position > 0 || has_verb { news.len() - 1 } else { 0 }];
        // The name comes after any verb, so the style that finds it furthest to the right is tried first.
        let mut styles = STYLES;
        styles.sort_by_cached_key(|style| Reverse(word.rfind(&style(old))));
        for style in styles {
            let sought = style(old);
            let Some((before, after)) = word.rsplit_once(&sought) else { continue };
            let starts_part =
                !before.ends_with(char::is_alphabetic) || sought.starts_with(char::is_uppercase);
            if starts_part && !after.starts_with(char::is_lowercase) {
                // `ID` shouts only because it is an initialism.
                let is_initialism =
                    sought.len() > 1 && !sought.contains(|it: char| it.is_lowercase() || it == '_');
                let new = if is_initialism && sought != old { capitalised(new) } else { style(new) };
                return Some(format!("{before}{new}{after}"));
            }
        }
    }
    // Eloquent's `scopePaid` is used as `paid`, and its `getNetPriceAttribute` as `net_price`.
    for (start, end) in [("scope", ""), ("get", "Attribute"), ("set", "Attribute")] {
        let within = |name: &'_ str| Some(name.strip_prefix(start)?.strip_suffix(end)?.to_owned());
        let styles: &[fn(&str) -> String] =
            if start == "scope" { &[decapitalised] } else { &[str::to_snake_case, decapitalised] };
        if let Some(style) = within(old).and_then(|old| styles.iter().find(|it| it(&old) == word)) {
            return within(new).map(|it| style(&it));
        }
    }
    // A use may leave out an ending, as `[Audit]` does for `AuditAttribute`.
    old.strip_prefix(word).map(|ending| new.strip_suffix(ending).unwrap_or(new).to_owned())
}

#[cfg(test)]
mod tests {
    use super::respelled;

    #[test]
    fn a_relative_keeps_its_affixes_and_its_style() {
        let cases = [
            ("getAmount", "amount", "netPrice", "getNetPrice"),
            ("set_amount", "_amount", "_net_price", "set_net_price"),
            ("Amount", "_amount", "_price", "Price"),
            ("amount", "#amount", "#price", "price"),
            ("amount", "amount_", "price_", "price"),
            ("getCount", "mCount", "mTotal", "getTotal"),
            ("items_mut", "items", "lines", "lines_mut"),
            ("isOpen", "open", "isActive", "isActive"),
            ("isOpen", "isOpen", "isActive", "isActive"),
            ("setOpen", "isOpen", "isActive", "setActive"),
            ("SetID", "id", "key", "SetKey"),
            ("setSet", "set", "group", "setGroup"),
            ("max-turns", "maxTurns", "turnLimit", "turn-limit"),
            ("SaveCommand", "OnSaveAsync", "StoreAsync", "StoreCommand"),
            ("paid", "scopePaid", "scopeFullyPaid", "fullyPaid"),
            ("total", "getTotalAttribute", "getNetPriceAttribute", "net_price"),
            ("~Kiln", "Kiln", "Oven", "~Oven"),
            ("Audit", "AuditAttribute", "TraceAttribute", "Trace"),
        ];
        for (word, old, new, wanted) in cases {
            assert_eq!(respelled(word, old, new).as_deref(), Some(wanted), "{word}");
        }
        assert_eq!(respelled("getAmounts", "amount", "price"), None);
    }
}
