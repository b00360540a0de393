//! Events, jobs and procedures reach their receivers, and look-alikes reach nothing.

use crate::project::{Project, items};

/// Each receiver comes with the functions that send to it, in any order. A `?` follows one that only may.
pub(crate) fn check(project: &Project, expected: &[(&str, &str)]) {
    let senders = |receiver: &str| {
        let found = project.json(&["callers", receiver]);
        assert_eq!(items(&found["symbols"]).len(), 1, "{receiver}");
        let links = items(&found["symbols"][0]["callers"]).iter().filter(|it| it["link"].is_string());
        let mut names = Vec::from_iter(links.map(|it| {
            let name = it["qualified_name"].as_str().unwrap().rsplit(['.', ':']).next().unwrap();
            format!("{name}{}", if it["resolution"] == "exact" { "" } else { "?" })
        }));
        names.sort();
        names
    };
    let wrong = Vec::from_iter(expected.iter().filter_map(|&(receiver, wanted)| {
        let (found, mut wanted) = (senders(receiver), Vec::from_iter(wanted.split_whitespace()));
        wanted.sort_unstable();
        (found != wanted).then(|| format!("{receiver}: {found:?} instead of {wanted:?}"))
    }));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn django_signals_and_celery_tasks() {
    let fixture = r#"
-- hives/__init__.py --
-- hives/models.py --
from django.db import models
from django.dispatch import Signal

swarmed = Signal()
robbed = Signal()

class Hive(models.Model):
    def save(self, **options):
        super().save(**options)

class Frame(models.Model):
    hive = models.ForeignKey(Hive, on_delete=models.CASCADE, related_name="frames")
-- hives/receivers.py --
from django.contrib.auth.models import User
from django.contrib.auth.signals import user_logged_in
from django.db.models import signals
from django.dispatch import receiver
from .models import Frame, Hive, robbed, swarmed

@receiver(signals.post_save, sender=Frame)
def frame_saved(**details): ...

@receiver([signals.pre_delete, signals.post_delete], sender="hives.Hive")
def hive_gone(**details): ...

@receiver(signals.post_save, sender=User)
def user_saved(**details): ...

@receiver(swarmed)
def on_swarm(**details): ...

@receiver(user_logged_in)
def on_login(**details): ...

def on_robbery(**details): ...

robbed.connect(on_robbery, sender=Hive)
-- hives/tasks.py --
from celery import Celery, shared_task

app = Celery()

@shared_task(bind=True)
def weigh(self): ...

@app.task(name="feed-all")
def feed(): ...

def plain(): ...

import dramatiq

@dramatiq.actor
def smoke(): ...
-- hives/views.py --
from django.contrib.auth.models import User
from . import tasks
from .models import Frame, Hive, robbed, swarmed

def add(): Frame.objects.create()
def add_to(hive: Hive): hive.frames.create()
def store(frame: Frame): frame.save()
def store_untyped(frame): frame.save()
def store_other(form): form.save()
def store_hive(hive: Hive): hive.save()
def purge(): Hive.objects.filter().delete()
def swarm(): swarmed.send(sender=Hive)
def rob(): robbed.send_robust(Hive)
def rob_frame(): robbed.send(Frame)
def mail(connection): connection.send("x")
def later(): tasks.weigh.delay()
def chained(): tasks.feed.s()
def by_name(): tasks.app.send_task("feed-all")
def by_path(): tasks.app.send_task("hives.tasks.weigh")
def act(): tasks.smoke.send()
def sign_up(): User.objects.create_user("bee")
def not_a_task(): tasks.plain.delay()
"#;
    let project = Project::new(fixture);
    check(
        &project,
        &[
            ("frame_saved", "add add_to store store_untyped?"),
            ("hive_gone", "purge"),
            ("on_swarm", "swarm"),
            ("on_robbery", "rob"),
            ("on_login", ""),
            ("weigh", "later by_path"),
            ("feed", "chained by_name"),
            ("plain", ""),
            ("smoke", "act"),
            ("user_saved", "sign_up"),
        ],
    );
    assert!(project.text(&["symbol", "on_login"]).contains("Handles event user_logged_in"));
}

#[test]
fn spring_events_go_by_type() {
    let fixture = r#"
-- farm/Events.java --
package farm;
interface Harvest {}
record Reaped() implements Harvest {}
record Threshed() implements Harvest {}
record Flooded() {}
-- farm/Field.java --
package farm;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEventPublisher;
class Field {
    ApplicationEventPublisher events;
    ApplicationContext context;
    Bell bell;
    void reap() { events.publishEvent(new Reaped()); }
    void flood() { var it = new Flooded(); context.publishEvent(it); }
    void any(Harvest it) { events.publishEvent(it); }
    void ring() { bell.publishEvent(new Reaped()); }
}
class Bell { void publishEvent(Object it) {} }
-- farm/Barn.java --
package farm;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.*;
import org.springframework.transaction.event.TransactionalEventListener;
class Barn implements ApplicationListener<Flooded> {
    @EventListener void reaped(Reaped it) {}
    @TransactionalEventListener void harvested(Harvest it) {}
    @EventListener({Threshed.class, Flooded.class}) void either() {}
    @EventListener void started(ContextRefreshedEvent it) {}
    public void onApplicationEvent(Flooded it) {}
}
"#;
    check(
        &Project::new(fixture),
        &[
            ("reaped", "reap any?"),
            ("harvested", "reap any"),
            ("either", "flood any?"),
            ("started", ""),
            ("onApplicationEvent", "flood"),
        ],
    );
}

#[test]
fn brokers_join_languages_through_their_bindings() {
    let fixture = r#"
-- farm/Wiring.java --
package farm;
import org.springframework.amqp.core.*;
class Wiring {
    TopicExchange crops() { return new TopicExchange("crops"); }
    FanoutExchange alarms() { return new FanoutExchange("alarms"); }
    Queue grain() { return new Queue("grain"); }
    Queue waiting() { return QueueBuilder.durable("waiting").deadLetterExchange("crops").deadLetterRoutingKey("grain.late").build(); }
    Binding a(Queue grain, TopicExchange it) { return BindingBuilder.bind(grain).to(it).with("grain.*"); }
    Binding b() { return BindingBuilder.bind(grain()).to(alarms()); }
}
enum Topic {
    RAIN("rain"), SUN("sun");
    private final String title;
    Topic(String title) { this.title = title; }
    String title() { return title; }
}
-- farm/Post.java --
package farm;
import org.springframework.amqp.rabbit.annotation.*;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
class Post {
    RabbitTemplate rabbit;
    KafkaTemplate<String, String> kafka;
    @Value("${topics.rain}") String configured;
    void oats() { rabbit.convertAndSend("crops", "grain.oats", 1); }
    void pears() { rabbit.convertAndSend("crops", "fruit.pears", 1); }
    void direct() { rabbit.convertAndSend("grain", 1); }
    void delayed() { rabbit.convertAndSend("waiting", 1); }
    void alarm() { rabbit.convertAndSend("alarms", "", 1); }
    org.springframework.jms.core.JmsTemplate jms;
    void letter() { jms.convertAndSend("mailbox", 1); }
    @org.springframework.jms.annotation.JmsListener(destination = "mailbox") void read() {}
    void rain() { kafka.send(Topic.RAIN.title(), "x"); }
    void sun() { kafka.send(Topic.SUN.title(), "x"); }
    void bySetting() { kafka.send(configured, "x"); }

    @RabbitListener(queues = "grain") void mill(int it) {}
    @RabbitListener(bindings = @QueueBinding(value = @Queue("fruit"), exchange = @Exchange("crops"), key = "fruit.#"))
    void press(int it) {}
    @KafkaListener(topics = {"rain"}) void shelter(String it) {}
}
-- post.js --
const amqp = require("amqplib");
const { Kafka } = require("kafkajs");
const kafka = new Kafka({});
const producer = kafka.producer();
async function plums() {
  const channel = await (await amqp.connect("")).createChannel();
  channel.publish("crops", "fruit.plums", Buffer.from(""));
}
async function drizzle() { await producer.send({ topic: "rain", messages: [] }); }
function answer(res) { res.send({ topic: "rain" }); }
async function bask() {}
async function listen() {
  const consumer = kafka.consumer({});
  await consumer.subscribe({ topics: ["sun"] });
  await consumer.run({ eachMessage: bask });
}
-- post.py --
import pika
channel = pika.BlockingConnection().channel()
def barley(): channel.basic_publish(exchange="", routing_key="grain", body="")
"#;
    check(
        &Project::new(fixture),
        &[
            ("mill", "oats direct delayed alarm barley"),
            ("press", "pears plums"),
            ("read", "letter"),
            ("shelter", "rain drizzle bySetting?"),
            ("bask", "sun bySetting?"),
        ],
    );
}

#[test]
fn an_emitter_reaches_only_its_own_listeners() {
    let fixture = r#"
-- bus.ts --
import { EventEmitter } from "node:events";
export const yard = new EventEmitter();
export const shed = new EventEmitter();
export enum Sound { Bark = "bark" }
export class Gate extends EventEmitter {
  socket: any;
  open() { this.emit("opened"); }
  tell() { this.socket.emit("closed"); }
}
-- use.ts --
import { io } from "socket.io-client";
import { Gate, Sound, shed, yard } from "./bus";
function inYard() {}
const inShed = () => {};
function onOpen() {}
function onShut() {}
yard.on("bark", inYard);
shed.once(Sound.Bark, inShed);
const gate = new Gate();
gate.on("opened", onOpen).on("shut", onShut);
function bark() { yard.emit(Sound.Bark); }
function barkInShed() { shed.emit("bark"); }
function untyped(farm) { farm.bus.emit("opened"); }
function mew() { yard.emit("mew"); }
function anything(name: string) { yard.emit(name); }
function remote() { io().emit("bark"); }
function shut() { gate.emit("shut"); }
"#;
    check(
        &Project::new(fixture),
        &[
            ("inYard", "bark anything?"),
            ("inShed", "barkInShed"),
            ("onOpen", "open untyped?"),
            ("onShut", "shut"),
        ],
    );
}

#[test]
fn nestjs_and_bull() {
    let fixture = r#"
-- names.ts --
export const MAIL = "mail";
export class Paid { static getName() { return "order.paid"; } }
export class Ship {}
export class Cancel {}
-- send.ts --
import { InjectQueue } from "@nestjs/bull";
import { CommandBus, EventBus } from "@nestjs/cqrs";
import { EventEmitter2 } from "@nestjs/event-emitter";
import { ClientProxy } from "@nestjs/microservices";
import { Queue } from "bull";
import { Cancel, MAIL, Paid, Ship } from "./names";
export class Till {
  constructor(
    private events: EventEmitter2,
    @InjectQueue(MAIL) private mail: Queue,
    private client: ClientProxy,
    private commands: CommandBus,
    private bus: EventBus,
    private seen: Set<string>,
  ) {}
  pay() { this.events.emit(Paid.getName(), new Paid()); }
  greet() { this.mail.add("welcome", {}); }
  unnamed() { this.mail.add({ to: 1 }, { delay: 1 }); }
  note() { this.seen.add("welcome"); }
  sum() { this.client.send({ cmd: "sum", role: "math" }, []); }
  ship() { this.commands.execute(new Ship()); }
  cancel() { this.bus.publish(new Cancel()); }
}
-- receive.ts --
import { Process, Processor } from "@nestjs/bull";
import { CommandHandler, EventsHandler } from "@nestjs/cqrs";
import { OnEvent } from "@nestjs/event-emitter";
import { MessagePattern } from "@nestjs/microservices";
import { Cancel, Paid, Ship } from "./names";
@Processor("mail")
export class Mailer {
  @Process({ name: "welcome", concurrency: 2 }) welcome() {}
  @Process() rest() {}
  @OnEvent("order.paid") paid() {}
  @OnEvent("order.*") anyOrder() {}
  @OnEvent("user.made") made() {}
  @MessagePattern({ role: "math", cmd: "sum" }) add() {}
}
@Processor("other")
export class Other { @Process("welcome") elsewhere() {} }
@CommandHandler(Ship)
export class Shipper { execute() {} }
@EventsHandler(Paid, Cancel)
export class Auditor { handle() {} }
-- old.js --
const Jobs = require("bull");
const wash = new Jobs("wash");
function washer() {}
wash.process(4, washer);
function soil() { wash.add({ shirts: 2 }); }
-- plain.ts --
import { Queue, Worker } from "bullmq";
const paint = new Queue("paint");
export function order() { paint.add("wall", {}); }
async function painter() {}
new Worker("paint", painter);
"#;
    check(
        &Project::new(fixture),
        &[
            ("paid", "pay"),
            ("anyOrder", "pay?"),
            ("made", ""),
            ("Mailer.welcome", "greet"),
            ("rest", "unnamed"),
            ("elsewhere", ""),
            ("Mailer.add", "sum"),
            ("Shipper.execute", "ship"),
            ("Auditor.handle", "cancel"),
            ("painter", "order"),
            ("washer", "soil"),
        ],
    );
}

#[test]
fn mediatr() {
    let fixture = r#"
-- App.csproj --
<Project Sdk="Microsoft.NET.Sdk"></Project>
-- Usings.cs --
global using MediatR;
-- tests/CounterTests.cs --
class CounterTests(ISender bus) { void Expects() => bus.Received().Send(Arg.Any<Bake>()); }
-- Bakery.cs --
public record Bake : IRequest<bool>;
public record Slice : IRequest<bool>;
public record Burnt : INotification { public int Loaves { get; init; } }
public interface IJob<T> : IRequestHandler<T, bool> {}
public class Baker : IRequestHandler<Bake, bool> { public bool Handle(Bake job) => true; }
public class Slicer : IJob<Slice> { public bool Handle(Slice job) => true; }
public class Alarm : INotificationHandler<Burnt> { public void Handle(Burnt it) {} }
public class Stranger { public void Handle(Bake job) {} public void Send(Bake job) {} }
public class Counter(ISender bus, IPublisher news, Stranger stranger)
{
    public void Order() => bus.Send(new Bake());
    public void Cut(Slice job) => bus.Send<bool>(job);
    public void Shout() => news.Publish(new Burnt { Loaves = 1 });
    public void Relay(INotification it) => news.Publish(it);
    public void Whisper() => stranger.Send(new Bake());
}
"#;
    check(
        &Project::new(fixture),
        &[
            ("Baker.Handle", "Order"),
            ("Slicer.Handle", "Cut"),
            ("Alarm.Handle", "Shout Relay?"),
            ("Stranger.Handle", ""),
        ],
    );
}

#[test]
fn tauri() {
    let fixture = r#"
-- src-tauri/Cargo.toml --
[package]
name = "app"
-- src-tauri/src/main.rs --
use tauri::{command, AppHandle, Emitter};
#[tauri::command(rename_all = "snake_case")]
fn level() {}
#[command]
async fn charge(app: AppHandle) { app.emit("charged", ()).unwrap(); }
fn drain() {}
-- src/tray.ts --
import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { invoke as other } from "lodash";
export function refresh() { return invoke<number>("level"); }
export function plug() { invoke("charge"); invoke("drain"); other("level"); }
function show() {}
listen("charged", show);
"#;
    check(
        &Project::new(fixture),
        &[("level", "refresh"), ("charge", "plug"), ("drain", ""), ("show", "charge")],
    );
}

#[test]
fn trpc() {
    let fixture = r#"
-- server.ts --
import { initTRPC } from "@trpc/server";
const t = initTRPC.create();
function load() { return 1; }
function wipe() {}
export const getHive = t.procedure.query(() => load());
export const app = t.router({ hive: t.router({ get: getHive, drop: t.procedure.mutation(wipe) }) });
export function onServer() { return app.createCaller({}).hive.drop(); }
-- client.ts --
import { createTRPCReact } from "@trpc/react-query";
import type { app } from "./server";
const trpc = createTRPCReact<typeof app>();
export function Page() { return trpc.hive.get.useQuery(); }
export function Button() { return trpc.hive.drop.useMutation(); }
export function refresh() { trpc.useUtils().hive.drop.invalidate(); }
"#;
    let project = Project::new(fixture);
    check(&project, &[("wipe", "Button onServer")]);
    let path = project.text(&["callers", "Page", "--to", "load"]);
    assert!(path.contains("via rpc hive.get"), "{path}");
    let callers = project.text(&["callers", "load", "--depth", "2"]);
    assert!(callers.contains("client.ts"), "{callers}");
}
