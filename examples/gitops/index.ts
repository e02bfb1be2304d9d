import * as pulumi from "@pulumi/pulumi";
import { Projection, ProjectionBinding, Schema, Stream, Topic } from "pulumi-laserdata";

// All that differs between dev and prod is in Pulumi.dev.yaml and Pulumi.prod.yaml.
const config = new pulumi.Config();
const allowDeletion = config.getBoolean("allowDeletion") ?? false;

const shop = new Stream("shop", { name: "shop", allowDeletion });

const orders = new Topic("orders", {
  stream: shop,
  name: "orders",
  partitions: config.requireNumber("partitions"),
  messageExpiry: config.require("messageExpiry"),
  allowDeletion,
});

const order = new Schema("order", { name: "order", file: "schemas/order.avsc" });

const orderRows = new Projection("order-rows", {
  projectionId: "order.v1",
  contentType: "avro",
  schemas: [order],
  fields: ["id", "customer", "total_cents"],
});

new ProjectionBinding("order-table", {
  source: orders,
  defaultProjection: orderRows,
  targets: [{ table: "order_rows" }],
  retention: { kind: "timeToLive", ttl: config.require("rowTtl") },
  // A loss of rows is accepted for one stack at a time, in its configuration, where a reviewer sees it.
  waive: config.getObject<string[]>("waive"),
});

export const schemaId = order.schemaId;
export const projectionId = orderRows.projectionId;
