//! gRPC and Connect: from a client's call, through the `rpc`, to each method that implements it.

use crowfly_resolve::{FileId, Symbol};

use super::{Channel, Inbox, Medium, Message, Receiver};
use crate::Analysis;
use crate::protobuf::clients::{self, ClientCall};
use crate::protobuf::services::{Meant, Services};
use crate::protobuf::{gateway, is_schema, servers};

pub(super) const CHANNEL: Channel = Channel { sent_in, inbox };

fn sent_in(analysis: &Analysis<'_>, file: FileId) -> Vec<Message> {
    let is_test = |file| analysis.view.is_test_file(file);
    let message = |ClientCall { site, meant, rpc }| {
        let mut receivers = servers::of(analysis, rpc).to_vec();
        // A test's fake server answers only tests.
        receivers.retain(|it| !is_test(it.symbol.file) || is_test(file));
        let receivers =
            receivers.into_iter().map(|it| Receiver { is_proven: it.is_proven && meant.is_proven, ..it });
        let key = key(analysis, meant.service, rpc);
        Message { site, medium: Medium::Rpc, key, contract: Some(rpc), receivers: receivers.collect() }
    };
    let calls = if is_schema(analysis.view, file) {
        forwarded(analysis, file)
    } else {
        clients::calls_in(analysis, file)
    };
    calls.into_iter().map(message).collect()
}

/// An `rpc` that has a route is where a gateway calls it.
fn forwarded(analysis: &Analysis<'_>, file: FileId) -> Vec<ClientCall> {
    let services = Services::of(analysis);
    let routed = analysis.view.symbols_in(file).into_iter().filter(|&it| has_route(analysis, it));
    let call = |rpc: Symbol| {
        let meant = Meant { service: services.declaring(analysis, rpc)?, is_proven: true };
        (analysis.canonical(rpc) == rpc).then_some(ClientCall {
            site: analysis.view.site_of(rpc),
            meant,
            rpc,
        })
    };
    routed.filter_map(call).collect()
}

fn has_route(analysis: &Analysis<'_>, rpc: Symbol) -> bool {
    !gateway::rules_of(analysis, rpc).is_empty()
}

fn inbox(analysis: &Analysis<'_>, function: Symbol) -> Option<Inbox> {
    let rpcs = servers::served_by(analysis, function);
    (!rpcs.is_empty()).then(|| Inbox {
        medium: Medium::Rpc,
        keys: rpcs.iter().map(|&(service, rpc)| key(analysis, service, rpc)).collect(),
        senders: rpcs
            .iter()
            .flat_map(|it| clients::files_calling(analysis, it.1).into_iter().chain([it.1.file]))
            .collect(),
    })
}

fn key(analysis: &Analysis<'_>, service: usize, rpc: Symbol) -> String {
    format!("{}/{}", Services::of(analysis).all[service].full_name, analysis.view.name(rpc))
}
