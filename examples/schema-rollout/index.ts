import * as pulumi from "@pulumi/pulumi";
import { Projection, ProjectionBinding, Schema, Stream, Topic } from "pulumi-laserdata";

// `amount` becomes `amount_cents`, so neither schema reads the other's records and an edit in place fails the preview.
// In a real project each step is a commit. Here it is a setting: pulumi config set step 1
const step = new pulumi.Config().requireNumber("step", { min: 0, max: 3 });

interface Version {
  readonly schema: Schema;
  readonly projection: Projection;
}

function declareVersion(version: number, amount: string, older?: Version): Version {
  const schema = new Schema(`order-v${version}`, {
    name: "order",
    version,
    file: `order.v${version}.avsc`,
    // The waiver accepts this one break. Any other difference from the older schema still fails the preview.
    ...(older && { compatibleWith: [older.schema], waive: ["schema/field-added:/amount_cents"] }),
  });
  const projection = new Projection(`order-rows-v${version}`, {
    projectionId: `order.v${version}`,
    schemas: [schema],
    fields: ["id", "customer", amount],
  });
  return { schema, projection };
}

// Step 1 adds the new version beside the old. Step 3 retires the old: its id stays reserved, and its records decode.
const v1 = step < 3 ? declareVersion(1, "amount") : undefined;
const v2 = step >= 1 ? declareVersion(2, "amount_cents", v1) : undefined;
const live = [v1, v2].filter((version) => version !== undefined);

// Step 2 moves the producers. Those that have not restarted yet stamp the old ids, which are still allowed.
const current = (step >= 2 ? v2 : v1)!;

const shop = new Stream("shop", { name: "shop", allowDeletion: true });
const orders = new Topic("orders", { stream: shop, name: "orders", allowDeletion: true });

new ProjectionBinding("orders", {
  source: orders,
  allowedProjections: live.map((version) => version.projection),
  defaultProjection: current.projection,
});

/** What producers stamp in `agdx.sid` and `agdx.ref`. They read both with `pulumi stack output`. */
export const schemaId = current.schema.schemaId;
export const projectionId = current.projection.projectionId;
