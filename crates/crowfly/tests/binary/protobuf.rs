//! `.proto` files, their clients and servers, and the code that is generated from them.

use crate::events::check;
use crate::project::{Project, items, path_and_line};

const MINT: &str = r#"
-- protos/mint/v1/mint.proto --
syntax = "proto3";
package mint.v1;
import "common/metal.proto";
import "google/protobuf/empty.proto";

message Order {
  message Batch { int32 size = 1; }
  int32 coin_count = 1;
  map<string, Batch> batches = 2;
  oneof stuff { common.Metal metal = 3; .mint.v1.Order.Batch rest = 4; }
}
message Batch {}

service Press {
  rpc StrikeCoins(Order) returns (google.protobuf.Empty) { option (google.api.http) = { post: "/v1/{press=presses/*}/coins:strike" }; }
  rpc Melt(stream Batch) returns (Order);
}
-- protos/common/metal.proto --
syntax = "proto3";
package common;
enum Metal { METAL_UNSPECIFIED = 0; METAL_GOLD = 1; }
"#;

fn references(project: &Project, selector: &str) -> Vec<String> {
    let found = project.json(&["symbol", selector]);
    assert_eq!(items(&found["symbols"]).len(), 1, "{selector}");
    items(&found["symbols"][0]["references"]).iter().map(path_and_line).collect()
}

#[test]
fn names_resolve_from_the_innermost_scope_outwards() {
    let project = Project::new(MINT);
    let lines =
        |lines: &[u32]| Vec::from_iter(lines.iter().map(|it| format!("protos/mint/v1/mint.proto:{it}")));
    assert_eq!(references(&project, "Order.Batch"), lines(&[9, 10]));
    assert_eq!(references(&project, "mint.v1.Batch"), lines(&[16]));
    assert_eq!(references(&project, "Metal"), lines(&[10]));
    project.replace("protos/mint/v1/mint.proto", "int32 size = 1;", "int32 size = ;");
    assert_eq!(references(&project, "Metal"), lines(&[10]));
}

#[test]
fn clients_reach_servers_without_generated_code() {
    let code = r#"
-- java/Till.java --
package till;
import mint.v1.PressGrpc;
class Till extends PressGrpc.PressImplBase {
    PressGrpc.PressBlockingStub stub;
    Toy toy;
    void fromJava() { stub.withDeadlineAfter(1, null).strikeCoins(null); }
    void play() { toy.strikeCoins(); }
    @Override public void strikeCoins(Object order, Object answer) {}
}
class Toy { void strikeCoins() {} }
-- cs/App.csproj --
<Project Sdk="Microsoft.NET.Sdk"></Project>
-- cs/Shop.cs --
using Mint.V1;
using Line = Mint.V1.Press.PressClient;
class Shop(Line line) : Press.PressBase
{
    async Task FromSharp() => await line.StrikeCoinsAsync(null);
    public override Task StrikeCoins(Order order, object context) => null;
}
-- py/app.py --
import mint_pb2_grpc
class Workshop(mint_pb2_grpc.PressServicer):
    def StrikeCoins(self, request, context): ...
def from_python(channel): mint_pb2_grpc.PressStub(channel).StrikeCoins(None)
def untyped(stub): stub.StrikeCoins(None)
def melting(channel): mint_pb2_grpc.PressStub(channel).Melt(None)
-- go/go.mod --
module example.test/till
-- go/main.go --
package main
import pb "example.test/gen/mintpb"
type forge struct{ pb.UnimplementedPressServer }
func (f *forge) StrikeCoins() {}
type toy struct{}
func (t toy) StrikeCoins() {}
func fromGo() { pb.NewPressClient(nil).StrikeCoins(nil, nil) }
-- rs/Cargo.toml --
[package]
name = "till"
-- rs/src/main.rs --
pub mod mint { tonic::include_proto!("mint.v1"); }
use mint::press_client::PressClient;
use mint::press_server::Press;
struct Anvil;
impl Press for Anvil { async fn strike_coins(&self) {} }
async fn from_rust() -> Result<(), ()> {
    let mut client = PressClient::connect("").await?;
    client.strike_coins(()).await?;
    Ok(())
}
-- cpp/main.cpp --
class Die final : public mint::v1::Press::Service { void StrikeCoins() override {} };
void fromCpp(std::unique_ptr<mint::v1::Press::Stub> stub) { stub->StrikeCoins(); }
-- js/loaded.js --
const grpc = require("@grpc/grpc-js");
const mint = grpc.loadPackageDefinition(definition).mint.v1;
function hammer() {}
function melt() {}
new grpc.Server().addService(mint.Press.service, { strikeCoins: hammer, melt });
function fromNode() { new mint.Press("", null).strikeCoins({}); }
-- js/connect.ts --
import { createClient, type ConnectRouter } from "@connectrpc/connect";
import { GrpcMethod } from "@nestjs/microservices";
import { Press } from "./gen/mint_pb";
const client = createClient(Press, transport);
export function fromBrowser() { client.strikeCoins({}); }
function stamp() {}
export default (router: ConnectRouter) => router.service(Press, { strikeCoins: stamp });
export class Nest { @GrpcMethod("Press", "StrikeCoins") punch() {} }
"#;
    let project = Project::new(&format!("{MINT}{}", code.trim_start()));
    let all =
        "fromJava FromSharp from_python untyped? fromGo from_rust fromNode fromBrowser fromCpp StrikeCoins";
    let servers = [
        "Till.strikeCoins",
        "Shop.StrikeCoins",
        "Workshop.StrikeCoins",
        "forge.StrikeCoins",
        "strike_coins",
        "hammer",
        "Die.StrikeCoins",
        "stamp",
        "punch",
    ];
    let others = [("Toy.strikeCoins", ""), ("toy.StrikeCoins", ""), ("melt", "melting")];
    check(&project, &Vec::from_iter(servers.map(|it| (it, all)).into_iter().chain(others)));
    let path = project.text(&["callers", "fromGo", "--to", "hammer"]);
    assert!(path.contains("via rpc mint.v1.Press/StrikeCoins (protos/mint/v1/mint.proto:15)"), "{path}");
    for (from, to) in
        [("melting", "Press.Melt"), ("Press.Melt", "melt"), ("POST /v1/presses/7/coins:strike", "hammer")]
    {
        assert_eq!(items(&project.json(&["callers", from, "--to", to])["paths"]).len(), 1, "{from}");
    }
}

#[test]
fn generated_code_folds_into_the_proto_file() {
    let code = r#"
-- go.mod --
module example.test/till
-- pb/mint.pb.go --
// Code generated by protoc-gen-go. DO NOT EDIT.
// source: mint/v1/mint.proto
package pb
type Order struct{ CoinCount int32 }
func (x *Order) GetCoinCount() int32 { return x.CoinCount }
type Order_Batch struct{ Size int32 }
-- main.go --
package main
import "example.test/till/pb"
type Purse struct{ CoinCount int32 }
func count(order *pb.Order, purse Purse, batch pb.Order_Batch) int32 {
	order.CoinCount = batch.Size
	purse.CoinCount = 1
	return order.GetCoinCount()
}
-- Till.java --
class Till { int count(mint.v1.Order order) { return order.getCoinCount(); } }
"#;
    let project = Project::committed(&format!("{MINT}{}", code.trim_start()));
    let (copy, _) = MINT.split_once("-- protos/common").unwrap();
    project.write("copy/mint/v1/mint.proto", copy.split_once("proto --\n").unwrap().1);
    for selector in ["Order.coin_count", "Order.CoinCount", "GetCoinCount"] {
        let mut found = references(&project, selector);
        found.sort();
        assert_eq!(found, ["Till.java:1", "main.go:5", "main.go:7"], "{selector}");
    }
    assert_eq!(references(&project, "Order_Batch.Size"), ["main.go:5"]);
    for selector in ["Order.coin_count", "pb/mint.pb.go:4:20"] {
        let refusal = project.command(&["rename", selector, "Coins", "--write"]).output().unwrap();
        assert_eq!(refusal.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&refusal.stderr).contains("code is generated from"), "{selector}");
    }
    for path in ["protos/mint/v1/mint.proto", "copy/mint/v1/mint.proto"] {
        project.replace(path, "int32 size = 1;", "");
    }
    let impact = project.json(&["impact"]);
    assert!(items(&impact["dangling"]).iter().any(|it| path_and_line(it) == "main.go:5"), "{impact}");
}

#[test]
fn nested_stubs_and_the_old_loader() {
    let code = r#"
-- mint.grpc.pb.h --
// Generated by the gRPC C++ plugin.
// source: mint/v1/mint.proto
class Press {
 public:
  class Stub { public: void Melt() {} };
  class Service { public: virtual void Melt(); };
};
-- main.cpp --
#include "mint.grpc.pb.h"
class Furnace : public Press::Service { void Melt() override {} };
void heat(Press::Stub& stub) { stub.Melt(); }
-- old.js --
const mint = require("grpc").load("mint.proto").mint.v1;
function warm() { new mint.Press("").melt(); }
"#;
    check(&Project::new(&format!("{MINT}{}", code.trim_start())), &[("Furnace.Melt", "heat warm")]);
}

#[test]
fn a_file_that_nests_beyond_reason_costs_only_itself() {
    let project = Project::new(MINT);
    project.write("deep.proto", "message A {".repeat(20_000) + &"}".repeat(20_000));
    project.write("long.proto", format!("package {}z; message B {{ C c = 1; }}", "a.".repeat(20_000)));
    assert_eq!(references(&project, "Metal").len(), 1);
    assert!(references(&project, "B.c").is_empty());
}
