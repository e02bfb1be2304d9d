import * as pulumi from "@pulumi/pulumi";
import { Backend, Projection, ProjectionBinding, Schema, Stream, Topic, TypedStream } from "pulumi-laserdata";
import type { TopicArgs } from "pulumi-laserdata";
import { webOrders } from "./web-orders";

// So that `pulumi destroy` can take the example down. Leave it out where the messages matter.
const allowDeletion = true;

const photon = new Stream("photon", { name: "photon", allowDeletion });
const traffic = new Stream("photon-traffic", { name: "photon-traffic", allowDeletion });

function topic(stream: Stream, name: string, args?: Partial<TopicArgs>): Topic {
  return new Topic(name, { stream, name, allowDeletion, ...args });
}

// Orders are served from the warehouse, which operators have configured, with a copy on the embedded backend.

const warehouse = new Backend("warehouse", { backendId: "warehouse", kind: "columnar" });
const orderEvent = new Schema("order-event", { name: "OrderEvent", file: "schemas/order-event.json" });

const orders = new Projection("orders", {
  projectionId: "order.events.v1",
  contentType: "json",
  schemas: [orderEvent],
  fields: [
    "order",
    "customer",
    "sku",
    "quantity",
    "at_micros",
    { name: "event_type", pointer: "/kind/type" },
    { name: "amount_cents", pointer: "/kind/amount_cents", type: "int" },
    { name: "carrier", pointer: "/kind/carrier" },
  ],
});

const ordersBinding = ProjectionBinding.builder()
  .source(topic(photon, "order.events", { partitions: 3, durable: true }))
  .defaultProjection(orders)
  .targetOn(warehouse, "orders_rows")
  .retention("keepUntilSourceDeleted")
  .notify();
if (new pulumi.Config().requireBoolean("mirror")) ordersBinding.mirrorTo("embedded", "orders_mirror");
new ProjectionBinding("orders", ordersBinding.build());

// The web shop's orders have a TypeScript type. Their topic, schema, projection and binding all come from it.

new TypedStream("web-orders", {
  definition: webOrders,
  stream: photon,
  fields: ["order", "customer", "amount_cents", { name: "city", pointer: "/address/city" }],
  allowDeletion,
});

// Traffic stays a week in its topic and a month in its table.

const visits = new Projection("visits", {
  projectionId: "shop.events.v1",
  contentType: "json",
  fields: ["session", "customer", "kind", "sku", "price_cents", "at_micros"],
});

new ProjectionBinding("visits", {
  source: topic(traffic, "shop.events", { messageExpiry: "7d" }),
  defaultProjection: visits,
  retention: { kind: "timeToLive", ttl: "30d" },
});

const tickets = new Projection("tickets", {
  projectionId: "support.tickets.v1",
  contentType: "json",
  fields: ["ticket", "customer", "order", "kind", "opened_at_micros"],
});

new ProjectionBinding("tickets", { source: topic(photon, "support.tickets"), defaultProjection: tickets });

// A risk event becomes a row. One that is stamped `risk.links.v1` links a customer to a device and a card instead.

const risk = new Projection("risk", {
  projectionId: "risk.events.v1",
  contentType: "json",
  fields: ["order", "customer", "device", "card_fingerprint", "score_bps", "verdict", "at_micros"],
});

const riskLinks = new Projection("risk-links", {
  projectionId: "risk.links.v1",
  contentType: "json",
  graph: {
    nodes: [
      { label: "Customer", valuePointer: "/customer" },
      { label: "Device", valuePointer: "/device" },
      { label: "Card", valuePointer: "/card_fingerprint" },
    ],
    edges: [
      { edgeType: "signed_in_on", fromPointer: "/customer", toPointer: "/device" },
      { edgeType: "paid_with", fromPointer: "/customer", toPointer: "/card_fingerprint" },
    ],
  },
});

new ProjectionBinding("risk", {
  source: topic(photon, "risk.events"),
  allowedProjections: [risk, riskLinks],
  defaultProjection: risk,
});

// Payouts are Avro, so their producers need the schema's id.

const payout = new Schema("payout", { name: "Payout", file: "schemas/payout.avsc" });

const payouts = new Projection("payouts", {
  projectionId: "payout.v1",
  contentType: "avro",
  schemas: [payout],
  fields: ["payout", "seller", "amount_cents", "currency", "at_micros"],
});

new ProjectionBinding("payouts", { source: topic(photon, "payouts"), defaultProjection: payouts });

// A permanent index on a short-lived topic. The topic is the deployment's own, so it is named and not declared.

const telemetry = new Projection("telemetry", {
  projectionId: "telemetry.v1",
  fields: ["service", "metric", "value", "at_micros"],
});

new ProjectionBinding(
  "telemetry",
  ProjectionBinding.builder()
    .source("_agdx", "telemetry")
    .defaultProjection(telemetry)
    .targetTable("telemetry_rows")
    .retention("keep")
    .build(),
);

export const orderEventSchemaId = orderEvent.schemaId;
export const payoutSchemaId = payout.schemaId;
