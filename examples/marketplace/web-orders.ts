import { defineStream } from "pulumi-laserdata/client";
import { z } from "zod";

const webOrder = z.object({
  order: z.string(),
  customer: z.string(),
  amount_cents: z.int().positive(),
  address: z.object({ city: z.string() }),
});

/** The stack deploys this definition, and the application writes through it. */
export const webOrders = defineStream("web_orders", webOrder, 2 * 2 ** 30);
