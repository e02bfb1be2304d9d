import type { TestDeployment } from "./deployment";
import type { Program } from "./stack";

/** An Avro record with `id`, `customer` and `amount`, and any more fields. */
export function orderSchema(...more: object[]) {
  const fields = [
    { name: "id", type: "string" },
    { name: "customer", type: "string" },
    { name: "amount", type: "long" },
  ];
  return { type: "record", name: "Order", fields: [...fields, ...more] };
}

/** A stream `shop`, a topic `orders`, a schema `order`, a projection `rows` and their `binding`. */
export function shopProgram(
  deployment: TestDeployment,
  { projectionId = "order.v1", fields = ["id", "customer"] } = {},
): Program {
  return ({ Projection, ProjectionBinding, Schema, Stream, Topic }) => {
    const shop = new Stream("shop", { name: deployment.name("shop"), allowDeletion: true });
    const orders = new Topic("orders", { stream: shop, name: "orders", allowDeletion: true });
    const order = new Schema("order", { avro: orderSchema() });
    const rows = new Projection("rows", { projectionId: deployment.name(projectionId), schemas: [order], fields });
    new ProjectionBinding("binding", { source: orders, defaultProjection: rows });
  };
}
