// After `pulumi up`: `npm start` writes and reads orders, and `npx pulumi-laserdata rows orders` prints their rows.
import { connect } from "pulumi-laserdata/client";
import { orders } from "./orders";

async function main(): Promise<void> {
  const connection = await connect({ url: process.env.LASERDATA_URL ?? "file://.laserdata" });
  try {
    const stream = await connection.open(orders, { stream: "shop", onError: (error) => console.error(error.message) });

    stream.write({ id: "o-1", customer: { name: "Ada", city: "London" }, amountCents: 1250 });
    stream.write({ id: "o-2", customer: { name: "Linus", city: "Helsinki" }, amountCents: 4900, status: "paid" });
    stream.write({ id: "o-3", customer: { name: "Grace", city: "New York" }, amountCents: 300, status: "shipped" });
    await stream.flush();

    for await (const { value } of stream.read()) {
      console.log(`${value.id}: ${value.amountCents} cents from ${value.customer.city}, ${value.status}`);
    }
  } finally {
    await connection.close();
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
