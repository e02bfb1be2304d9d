import * as laserdata from "pulumi-laserdata";

// Without allowDeletion, `pulumi destroy` refuses to delete a stream or a topic.
const shop = new laserdata.Stream("shop", { name: "shop", allowDeletion: true });
const orders = new laserdata.Topic("orders", { stream: shop, name: "orders", allowDeletion: true });

const order = new laserdata.Schema("order", {
  avro: {
    type: "record",
    name: "Order",
    fields: [
      { name: "id", type: "string" },
      { name: "customer", type: "string" },
      { name: "amount_cents", type: "long" },
    ],
  },
});

// The preview fails if a field is not in the schema.
const orderRows = new laserdata.Projection("order-rows", {
  projectionId: "order.v1",
  schemas: [order],
  fields: ["id", "customer", "amount_cents"],
});

new laserdata.ProjectionBinding("orders", { source: orders, defaultProjection: orderRows });

/** What producers stamp in the header `agdx.sid`. */
export const schemaId = order.schemaId;
