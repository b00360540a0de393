//! What one client loads twice: whole servers, and tools that a model cannot tell apart.

use std::collections::BTreeMap;

use rmcp::model::Tool;
use xxhash_rust::xxh3::xxh3_64;

use super::report::{Advice, listed};
use super::survey::{Server, Status};
use crate::words;

/// The share of their words that two tools have in common.
const ALIKE_ACROSS_SERVERS: f64 = 0.7;
const ALIKE_UNDER_ONE_NAME: f64 = 0.5;
/// One author's tools share their wording for good reasons.
const ALIKE_IN_ONE_SERVER: f64 = 0.9;
const FEWEST_WORDS: usize = 3;

pub(super) fn overlaps(servers: &[&Server], defers: bool) -> Vec<Advice> {
    let (mut findings, mut distinct) = (Vec::new(), Vec::<&Server>::new());
    for &server in servers.iter().filter(|it| !matches!(it.status, Status::Disabled | Status::Shadowed)) {
        let Some((first, is_same_launch)) = distinct.iter().find_map(|it| Some((it, sameness(it, server)?)))
        else {
            distinct.push(server);
            continue;
        };
        let (how, unless) = if is_same_launch {
            ("is started in the same way", "")
        } else {
            ("has the same tools", ", unless the two reach different data")
        };
        let message = format!("{} is a duplicate of {}: it {how}", server.subject(), first.subject());
        let remedy = format!("Remove {} from {}{unless}", server.name, server.file);
        findings.push(Advice::new("duplicate-server", message, remedy).saving(server.cost().paid(defers)));
    }
    findings.extend(alike_tools(&distinct, defers));
    findings
}

/// If they are the same, whether their entries show it already.
fn sameness(one: &Server, other: &Server) -> Option<bool> {
    if one.launch.as_ref().zip(other.launch.as_ref()).is_some_and(|(one, other)| one.is_same(other)) {
        return Some(true);
    }
    let (tools, others) = (&one.catalogue.tools, &other.catalogue.tools);
    let names = |it: &Server| it.catalogue.identity.as_ref().map(|it| it.name.clone());
    (!tools.is_empty() && tools == others && names(one) == names(other)).then_some(false)
}

fn alike_tools(servers: &[&Server], defers: bool) -> Vec<Advice> {
    let tools: Vec<(usize, &Tool, Vec<u64>)> = (0..servers.len())
        .flat_map(|server| {
            servers[server].catalogue.tools.iter().map(move |tool| (server, tool, wording(tool)))
        })
        .filter(|(.., words)| words.len() >= FEWEST_WORDS)
        .collect();
    let mut pairs: BTreeMap<(usize, usize), (Vec<String>, u64)> = BTreeMap::new();
    for (position, (server, tool, words)) in tools.iter().enumerate() {
        let twin = tools[..position].iter().find(|(other_server, other, other_words)| {
            let least = match (server == other_server, tool.name == other.name) {
                (true, _) => ALIKE_IN_ONE_SERVER,
                (false, true) => ALIKE_UNDER_ONE_NAME,
                (false, false) => ALIKE_ACROSS_SERVERS,
            };
            share_words(words, other_words, least)
        });
        if let Some((other_server, other, _)) = twin {
            let (names, saved) = pairs.entry((*other_server, *server)).or_default();
            names.push(if tool.name == other.name {
                tool.name.to_string()
            } else {
                format!("{} and {}", other.name, tool.name)
            });
            *saved += servers[*server].cost_of(tool).paid(defers);
        }
    }
    let advice = |((first, second), (names, saved)): ((usize, usize), (Vec<String>, u64))| {
        let owners = if first == second {
            format!("{} has", servers[first].subject())
        } else {
            format!("{} and {} have", servers[first].subject(), servers[second].subject())
        };
        let remedy = "Keep one of each pair, or have the descriptions say how they differ";
        Advice::new(
            "near-identical-tools",
            format!("{owners} near-identical tools: {}", listed(&names)),
            remedy,
        )
        .saving(saved)
    };
    pairs.into_iter().map(advice).collect()
}

/// The hashes of the description's stems, in order.
fn wording(tool: &Tool) -> Vec<u64> {
    let stems = words::stems(tool.description.as_deref().unwrap_or_default());
    let mut hashes: Vec<u64> = stems.iter().map(|it| xxh3_64(it.as_bytes())).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// Stops at the first word too many that they do not share, which for most pairs is early.
fn share_words(one: &[u64], other: &[u64], least: f64) -> bool {
    let needed = (least * (one.len() + other.len()) as f64 / (1.0 + least)).ceil() as usize;
    let Some(spare) = one.len().checked_sub(needed) else { return false };
    one.iter().filter(|word| other.binary_search(word).is_err()).nth(spare).is_none()
}
