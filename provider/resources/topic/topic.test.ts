import { deployed } from "../fixtures/stack";

const source = { stream: "shop", topic: "orders" };
const orders = { stream: "shop", name: "orders" };
let site, shop;
beforeEach(async () => {
  site = await deployed({}, { timeout: "200ms" });
  shop = await site.run().create("Stream", { name: "shop", allowDeletion: true });
});
afterEach(() => site.close());
const live = () => site.deployment.fresh.topic(source);

test.each([
  {},
  { partitions: 1, messageExpiry: "never", maxSize: "unlimited", compression: "none", durable: false, options: {} },
  { partitions: 3, messageExpiry: "168h", maxSize: "2048 MiB", compression: "gzip", durable: true },
  { options: { enforce_fsync: "true", messages_required_to_save: "1", segment_size: "1048576" } },
  { options: { segment_size: "1 GiB", preallocate_segments: "false" } },
  { maxSize: "100 kB", fitSegments: true },
])("%j settles: a refresh respells nothing", async (settings) => {
  const made = await site.run().create("Topic", { ...orders, ...settings });
  expect(await site.run().refresh(made)).toEqual(made);
  const imported = await site.run().import("Topic", "shop/orders");
  expect((await site.run().plan({ kind: "Topic", ...imported }, imported.inputs)).action).toBe("same");
});

test.each([
  ["messages_required_to_save", "16777216", "16777217"],
  ["size_of_messages_required_to_save", "1 GiB", "1025 MiB"],
])("%s past Iggy's limit fails the preview", async (key, most, more) => {
  const codes = async (value) => (await site.run().check("Topic", { ...orders, options: { [key]: value } })).codes;
  expect([await codes(most), await codes(more)]).toEqual([[], ["input/invalid"]]);
});

test("clearing an expiry and a cap clears them, and partitions grow in place", async () => {
  const made = await site.run().create("Topic", { ...orders, messageExpiry: "1h", maxSize: "2 GiB" });
  const { createdAt } = await live();
  await site.run().update(made, { ...orders, partitions: 4 });
  expect(await live()).toMatchObject({ createdAt, expiryMicros: undefined, maxBytes: undefined, partitions: 4 });
});

test("a fitted segment size is kept when the budget changes, and the preview says what is kept", async () => {
  const creating = site.run();
  const made = await creating.create("Topic", { ...orders, maxSize: "8 MiB", fitSegments: true });
  expect(creating.said()).toEqual([
    expect.objectContaining({ message: expect.stringContaining("keep about 66 MiB, not 8 MiB") }),
  ]);
  const grown = await site.run().update(made, { ...orders, maxSize: "4 GiB", fitSegments: true });
  expect(await live()).toMatchObject({
    maxBytes: 4 * 2 ** 30,
    options: { segment_size: { value: String(2 * 2 ** 20) } },
  });
  expect(await site.run().refresh(grown)).toEqual(grown);
});

test("a budget that falls below the segment size is one finding, in the declared sizes", async () => {
  const budget = (maxSize) => ({ ...orders, maxSize, fitSegments: true });
  const made = await site.run().create("Topic", budget("512 MiB"));
  expect((await site.run().check("Topic", budget("2 MiB"), made)).errors).toMatchObject([
    { code: "topic/smaller-cap", message: expect.stringContaining("from 512 MiB to 2 MiB") },
  ]);
  const shrunk = await site.run().update(made, { ...budget("2 MiB"), waive: ["topic/smaller-cap"] });
  await site.run().update(shrunk, { ...budget("2 MiB"), partitions: 2 });
  expect(await live()).toMatchObject({ maxBytes: 128 * 2 ** 20, partitions: 2 });
});

test("what is kept is given in MiB, where no larger unit is exact", async () => {
  const run = site.run();
  await run.check("Topic", { ...orders, maxSize: "1 GiB" });
  expect(run.said()[0].message).toContain("keep about 1088 MiB, not 1 GiB");
});

test("shrinking, renaming and deleting name the table whose rows would go", async () => {
  const made = await site.run().create("Topic", orders);
  await site.run().create("Projection", { projectionId: "o", fields: [{ name: "id" }] });
  await site.run().create("ProjectionBinding", { source, defaultProjection: "o", targets: [{ table: "order_rows" }] });
  await expect(site.run().plan(made, { ...orders, messageExpiry: "1d" })).rejects.toThrow(/shorter-expiry.*order_rows/);
  await expect(site.run().plan(made, { ...orders, name: "sales", allowDeletion: true })).rejects.toThrow(
    /deletion-not-allowed.*order_rows/,
  );
  await expect(site.run().plan(made, { ...orders, durable: true })).rejects.toThrow("topic/create-only");
  await expect(site.run().delete(made)).rejects.toThrow(/deletion-not-allowed.*order_rows/);
  await site.run({ retain: "shop/orders" }).delete(made);
  expect(await live()).toBeDefined();
});

test("deleting a stream leaves another's topic alone", async () => {
  await site.run().create("Topic", orders);
  await expect(site.run().delete(shop)).rejects.toThrow(/stream\/not-empty.*"orders"/);
  const renaming = site.run();
  await renaming.plan(shop, { name: "store" });
  await renaming.delete(shop);
  expect(await live()).toBeDefined();
});

test("a recreated topic is drift, its binding is applied again, and a delete that has not seen it spares it", async () => {
  const declared = { ...orders, allowDeletion: true };
  const made = await site.run().create("Topic", declared);
  await site.run().create("Projection", { projectionId: "o", fields: [{ name: "id" }] });
  const bound = await site.run().create("ProjectionBinding", { source, defaultProjection: "o" });
  await site.run().delete(made);
  await site.run().create("Topic", orders);

  await site.run().delete(made);
  expect(await live()).toBeDefined();
  expect(await site.run().plan(await site.run().refresh(made), declared)).toMatchObject({
    action: "update",
    forced: true,
  });
  expect(await site.run().plan(bound, bound.inputs)).toMatchObject({ action: "update", forced: true });
  const reapplied = await site.run().update(bound, bound.inputs);
  expect((await site.run().plan(reapplied, bound.inputs)).action).toBe("same");
});

test.each([
  ["Topic", { ...orders, allowDeletion: true }],
  ["Stream", { name: "store", allowDeletion: true }],
])("a %s made again by someone else is deleted only once an update has taken it over", async (kind, declared) => {
  const made = await site.run().create(kind, declared);
  await site.run().delete(made);
  const successor = await site.run().create(kind, declared);

  const refreshed = await site.run().refresh(await site.run().refresh(made));
  const destroying = site.run();
  await destroying.delete(refreshed);
  expect(destroying.saidCodes()).toContain("resource/recreated");
  expect(await site.run().refresh(successor)).toBeDefined();

  await site.run().delete(await site.run().update(refreshed, declared));
  expect(await site.run().refresh(successor)).toBeUndefined();
});
