import * as pulumi from "@pulumi/pulumi";
import { LaserDataError } from "../../provider/findings";
import { ProjectionBindingBuilder } from "./binding-builder";

const MAIN = { role: "readWrite", delivery: "effectivelyOnce", required: true };
const MIRROR = { role: "writeOnly", delivery: "effectivelyOnce", required: false };

const orders = () => new ProjectionBindingBuilder().source("shop", "orders");
const resolved = (value) => new Promise((resolve) => pulumi.output(value).apply(resolve));

test("with only a source, rows go to an embedded table named after the topic, without notifying", () => {
  expect(orders().build()).toStrictEqual({
    source: { stream: "shop", topic: "orders" },
    targets: [{ backend: "embedded", table: "orders", ...MAIN }],
    notify: false,
  });
});

test("every step shows in the arguments, in the order given", () => {
  const args = orders()
    .allow("order.v1")
    .allow("order.v2", "order.v3")
    .defaultProjection("order.v2")
    .targetOn("warehouse", "orders_rows")
    .mirrorTo("embedded", "copy")
    .addTarget({ backend: "lake", table: "raw", role: "writeOnly", delivery: "atMostOnce" })
    .retention({ kind: "timeToLive", ttl: "30d" })
    .notify()
    .build();
  expect(args).toStrictEqual({
    source: { stream: "shop", topic: "orders" },
    allowedProjections: ["order.v1", "order.v2", "order.v3"],
    defaultProjection: "order.v2",
    targets: [
      { backend: "warehouse", table: "orders_rows", ...MAIN },
      { backend: "embedded", table: "copy", ...MIRROR },
      { backend: "lake", table: "raw", role: "writeOnly", delivery: "atMostOnce" },
    ],
    retention: { kind: "timeToLive", ttl: "30d" },
    notify: true,
  });
});

test("the last source, default and retention win", () => {
  const builder = orders().defaultProjection("a").retention("mirrorLog").targetTable("rows");
  expect(builder.selector({ stream: "s", topic: "t" }).defaultProjection("b").retention("keep").build()).toMatchObject({
    source: { stream: "s", topic: "t" },
    defaultProjection: "b",
    retention: { kind: "keep" },
    targets: [{ backend: "embedded", table: "rows", ...MAIN }],
  });
});

test("a target without a role is the main one only where there is no other", () => {
  const roles = (builder) => builder.build().targets.map(({ role }) => role);
  expect(roles(orders().mirrorTo("lake", "a").addTarget({ table: "b" }))).toEqual(["writeOnly", "readWrite"]);
  expect(roles(orders().addTarget({ table: "a" }).targetTable("b"))).toEqual(["writeOnly", "readWrite"]);
  expect(roles(orders().addTarget({ table: "a" }).addTarget({ table: "b" }))).toEqual(["readWrite", "writeOnly"]);
});

test("arguments that were built do not change when the builder goes on", () => {
  const builder = orders().allow("a").targetTable("rows");
  const first = builder.build();
  const copy = structuredClone(first);
  builder.allow("b").mirrorTo("lake", "rows").notify();
  expect(first).toEqual(copy);
});

test.each([
  ["an output", pulumi.output({ stream: "shop", topic: "orders" })],
  ["a promise", Promise.resolve({ stream: "shop", topic: "orders" })],
  ["made of outputs", { stream: pulumi.output("shop"), topic: pulumi.output("orders") }],
])("the default table follows a source that is %s", async (_, source) => {
  const args = new ProjectionBindingBuilder().selector(source).build();
  expect(await resolved(args.targets)).toEqual([{ backend: "embedded", table: "orders", ...MAIN }]);
});

test("a target that is not known yet may be the main one", () => {
  const target = pulumi.output({ table: "rows", role: "readWrite" as const });
  expect(orders().mirrorTo("lake", "rows").addTarget(target).tryBuild()).not.toBeInstanceOf(Error);
});

test.each([
  ["no source", new ProjectionBindingBuilder().allow("a"), "input/missing", ".source(stream, topic)"],
  ["a stream and no topic", (new ProjectionBindingBuilder() as any).source("shop"), "input/missing", ".source("],
  ["a mirror and no main target", orders().mirrorTo("lake", "rows"), "binding/read-write-target", ".targetTable("],
])("with %s, build throws and tryBuild returns an error that says what to add", (_, builder, code, call) => {
  const error = builder.tryBuild();
  expect(error).toBeInstanceOf(LaserDataError);
  expect(error.findings).toMatchObject([{ code, remedy: expect.stringContaining(call) }]);
  expect(pulumi.RunError.isInstance(error)).toBe(true);
  expect(() => builder.build()).toThrow(error.message);
});
