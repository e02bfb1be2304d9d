import { z } from "zod";
import { connect, defineStream } from ".";
import { bindingOf, projectionOf } from "../../provider/records/fixtures/declarations";
import { LOGIN, openShop, Order, orders } from "./fixtures/shop";

const headersOf = (message) => Object.fromEntries(message.headers.map(({ key, kind, value }) => [key, [kind, value]]));

test.each(["targets", "index", "plain"] as const)(
  "on the %s dialect, records carry the codec, the schema id and the projection that open found",
  async (dialect) => {
    const shop = await openShop({ local: { dialect } });
    const stream = await shop.open();
    expect(stream).toMatchObject({ schemaId: shop.schemaId, projectionId: "order.v1" });
    stream.write({ id: 1 });
    await stream.flush();
    expect((await shop.stored()).map(headersOf)).toEqual([
      { "agdx.ct": ["uint8", 1], "agdx.sid": ["uint32", shop.schemaId], "agdx.ref": ["string", "order.v1"] },
    ]);
  },
);

test("a scoped deployment is stamped with the scoped projection id", async () => {
  const shop = await openShop({ local: { dialect: "index", requireScope: true }, settings: { scope: "shop" } });
  (await shop.open()).write({ id: 1 });
  await shop.connection.flush();
  expect(headersOf((await shop.stored())[0])["agdx.ref"]).toEqual(["string", "stream:shop/order.v1"]);
});

test("a topic without a binding gets no agdx.ref", async () => {
  const shop = await openShop({ bound: false });
  (await shop.open()).write({ id: 1 });
  await shop.connection.flush();
  expect(Object.keys(headersOf((await shop.stored())[0]))).toEqual(["agdx.ct", "agdx.sid"]);
});

test("the schema is found by its meaning, whatever the order and descriptions of the fields", async () => {
  const shop = await openShop();
  const respelled = z.object({ note: z.string().describe("A note.").optional(), id: z.int() });
  const stream = await shop.connection.open(defineStream("orders", respelled, 1), { stream: "shop" });
  expect(stream.schemaId).toBe(shop.schemaId);
});

test("a type that is not deployed fails, even when another topic has it", async () => {
  const shop = await openShop();
  const newer = defineStream("orders", Order.extend({ total: z.int() }), 1);
  await shop.register(newer, "shop/returns");
  await expect(shop.connection.open(newer, { stream: "shop" })).rejects.toThrow(
    new RegExp(`^client/not-deployed.*not deployed for "shop/orders".*type is schema ${shop.schemaId}.*pulumi up`),
  );
});

test("a schema that was declared by hand, under any name, is found too", async () => {
  const shop = await openShop();
  await shop.createTopic("counts");
  const counts = defineStream("counts", z.int(), 1);
  const id = await shop.register(counts, "Count");
  expect((await shop.connection.open(counts, { stream: "shop" })).schemaId).toBe(id);
});

test("a type whose schema has been dropped says so", async () => {
  const shop = await openShop();
  await shop.admin.apply({ type: "DropSchema", id: shop.schemaId });
  await expect(shop.open()).rejects.toThrow(`It was schema ${shop.schemaId}, which has been dropped`);
});

test("a missing topic fails, with the stream that was probably meant", async () => {
  const shop = await openShop();
  await expect(shop.open({ stream: "Shop" })).rejects.toThrow(/"Shop\/orders" does not exist.*mean the stream "shop"/);
});

test("a binding with several projections and no default asks which one to stamp", async () => {
  const shop = await openShop();
  await shop.admin.apply({ type: "RegisterProjection", projection: projectionOf(["id"], { id: "order.v2" }) });
  const binding = bindingOf("orders", { allowed_projections: ["order.v1", "order.v2"], default_projection: null });
  await shop.admin.apply({ type: "ApplyBinding", binding });
  await expect(shop.open()).rejects.toThrow(/no default projection.*"order.v1", "order.v2"/);
  await expect(shop.open({ projection: "order.v3" })).rejects.toThrow(/does not admit "order.v3"/);
  expect((await shop.open({ projection: "order.v2" })).projectionId).toBe("order.v2");
});

test("mistakes in the arguments are named", async () => {
  const { connection, open, server } = await openShop();
  await expect(connection.open(orders, undefined as never)).rejects.toThrow(/No stream is named/);
  await expect(connection.open(Order as never, { stream: "shop" })).rejects.toThrow(/not a stream's definition/);
  await expect(open({ bufferBytes: Infinity })).rejects.toThrow(/bufferBytes is Infinity/);
  await expect(connect(server.url as never)).rejects.toThrow(/connect\(\{ url \}\)/);
  await expect(connect({ url: server.url, ...LOGIN, password: "wrong" })).rejects.toThrow(/deployment\/login-failed/);
});

test("closing a connection flushes its streams, and then nothing can be written, read or opened", async () => {
  const shop = await openShop();
  const stream = await shop.open();
  stream.write({ id: 1 });
  const closing = shop.connection.close();
  expect(() => stream.write({ id: 2 })).toThrow(/^client\/closed/);
  await closing;
  expect(await shop.storedIds()).toEqual([1]);
  expect(() => stream.read()).toThrow(/^client\/closed/);
  await expect(shop.open()).rejects.toThrow(/^client\/closed/);
});

test("the client loads no Pulumi", () => {
  jest.isolateModules(() => {
    jest.doMock("@pulumi/pulumi", () => {
      throw new Error("Pulumi was loaded");
    });
    expect(require(".").connect).toBeInstanceOf(Function);
  });
});
