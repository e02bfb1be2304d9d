import { Stream, TypedStream } from "pulumi-laserdata";
import { orders } from "./orders";

const shop = new Stream("shop", { name: "shop", allowDeletion: true });

const deployed = new TypedStream("orders", {
  definition: orders,
  stream: shop,
  // A name or pointer that an order lacks does not compile.
  fields: ["id", "status", { name: "city", pointer: "/customer/city" }, { name: "amountCents", type: "int" }],
  // The preview of an edit to the fields tries it on the latest orders.
  projection: { sampleSize: 500 },
  allowDeletion: true,
});

export const topic = deployed.topic.id;
