// The one definition: index.ts deploys it, and app.ts writes and reads it.
import { defineStream } from "pulumi-laserdata/client";
import { z } from "zod";

const Order = z.object({
  id: z.string(),
  customer: z.object({ name: z.string(), city: z.string() }),
  amountCents: z.int().nonnegative(),
  status: z.enum(["placed", "paid", "shipped"]).default("placed"),
});

export const orders = defineStream("orders", Order, 512 * 2 ** 20);
