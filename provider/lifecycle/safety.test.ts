import { MEMORY, PartialFailure } from "../resources";
import { deployed } from "../resources/fixtures/stack";

const avro = (...names) =>
  JSON.stringify({ type: "record", name: "Order", fields: names.map((name) => ({ name, type: "int", default: 0 })) });
const projection = { projectionId: "order.v1", fields: [{ name: "id" }] };
const source = { stream: "shop", topic: "orders" };
const binding = { source, defaultProjection: "order.v1" };

describe.each(["targets", "index", "plain"])("in the %s dialect", (dialect) => {
  let site;
  beforeEach(async () => (site = await deployed({ dialect }, { timeout: "1s" })));
  afterEach(() => site.close());
  const liveIds = async () =>
    (await site.deployment.fresh.schemas()).filter((entry) => !entry.dropped).map((entry) => entry.schema.id);

  test("create refuses a live key, and adopts only an equal object unless waived", async () => {
    await site.run().create("Projection", projection);
    await expect(site.run().create("Projection", projection)).rejects.toThrow("resource/already-exists");
    const other = { ...projection, fields: [{ name: "total" }], adopt: true };
    await expect(site.run().create("Projection", other)).rejects.toThrow(
      /adopt-differs.*"id" in the live object and "total"/,
    );
    await site.run({ adopt: "true" }).create("Projection", { ...projection, name: "order", version: 1 });
    await site.run().create("Projection", { ...other, waive: ["resource/adopt-differs"] });
    expect((await site.deployment.fresh.projection("order.v1")).projection.extraction.fields).toEqual([
      { name: "total", pointer: "/total" },
    ]);
  });

  test("two named schemas of one run never share a schema id, even with adopt", async () => {
    const run = site.run({ adopt: true });
    const results = await Promise.allSettled([
      run.create("Schema", { name: "a", avro: avro("a") }),
      run.create("Schema", { name: "a", avro: avro("a") }),
    ]);
    expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    expect(await liveIds()).toHaveLength(1);
  });

  test("a delete spares what the run declares, but not what only a refresh has diffed", async () => {
    const old = await site.run().create("Schema", { avro: avro("a") });
    const declaring = site.run();
    await declaring.check("Schema", { avro: avro("a") });
    await declaring.delete(old);
    expect(await liveIds()).toEqual([Number(old.id)]);
    const destroying = site.run();
    await destroying.diff(await destroying.refresh(old));
    await destroying.delete(old);
    expect(await liveIds()).toEqual([]);
    await destroying.delete(old);
  });

  test("a schema that comes back revives its id where the route can", async () => {
    const first = await site.run().create("Schema", { avro: avro("a") });
    await site.run().delete(first);
    const again = await site.run().create("Schema", { avro: JSON.stringify(JSON.parse(avro("a")), null, 2) });
    expect(again.id === first.id).toBe(dialect !== "index");
    expect(await liveIds()).toEqual([Number(again.id)]);
  });

  test("a binding whose projections are gone stays in state and is applied again", async () => {
    const made = await site.run().create("Projection", projection);
    const bound = await site.run().create("ProjectionBinding", binding);
    await expect(site.run({ timeout: "50ms" }).delete(made)).rejects.toThrow(/projection\/in-use.*shop\/orders/);
    await site.deployment.apply({ type: "DropProjection", id: "order.v1" });
    const hidden = await site.run().refresh(bound);
    expect(await site.run().plan(hidden, binding)).toMatchObject({ action: "update", forced: true });
    await site.run().create("Projection", projection);
    const mended = await site.run().update(hidden, binding);
    expect((await site.run().plan(mended, binding)).action).toBe("same");
  });

  test("an update never shortens a retention that was lengthened behind its back", async () => {
    await site.run().create("Projection", projection);
    const bound = await site.run().create("ProjectionBinding", binding);
    const live = await site.deployment.fresh.binding(source, ["order.v1"]);
    await site.deployment.apply({ type: "ApplyBinding", binding: { ...live, retention: { kind: "keep" } } });
    await expect(site.run().update(bound, { ...binding, notify: true })).rejects.toThrow("retention/keeps-less");
    await expect(site.run().update(bound, binding)).rejects.toThrow("retention/keeps-less");
    expect((await site.run().refresh(bound)).inputs).toEqual({ ...binding, retention: { kind: "keep" } });
  });

  test("state from another deployment is refused until the move is accepted", async () => {
    const made = await site.run().create("Projection", projection);
    const other = await deployed({ dialect });
    try {
      const previewing = other.run();
      expect((await previewing.plan(made, projection)).action).toBe("same");
      expect(previewing.saidCodes()).toContain("state/deployment-differs");
      await expect(other.run().refresh(made)).rejects.toThrow("LASERDATA_ACCEPT_DEPLOYMENT");
      await expect(other.run().update(made, projection)).rejects.toThrow("state/other-deployment");
      await expect(other.run().delete(made)).rejects.toThrow("state/other-deployment");
      expect(await other.run({ acceptDeployment: true }).refresh(made)).toBeUndefined();
    } finally {
      await other.close();
    }
  });
});

test("a stack that was on LaserData does not fall to plain Iggy", async () => {
  const [managed, plain] = [await deployed(), await deployed({ dialect: "plain" })];
  const made = await managed.run().create("Projection", projection);
  const run = plain.run();
  await expect(run.plan(made, projection)).rejects.toThrow("answers as plain Iggy");
  await expect(run.create("Projection", { ...projection, projectionId: "new.v1" })).rejects.toThrow(
    "answers as plain Iggy",
  );
  await Promise.all([managed.close(), plain.close()]);
});

test("a command that is not applied in time keeps its id in state, and is updated next time", async () => {
  const site = await deployed({ applyDelayMs: 3_600_000 }, { timeout: "50ms" });
  const error = await site
    .run()
    .create("Projection", projection)
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(PartialFailure);
  expect(error.stored.id).toBe("order.v1");
  expect((await site.run().plan({ kind: "Projection", inputs: projection, ...error.stored }, projection)).action).toBe(
    "update",
  );
  await site.close();
});

test("a schema's delete spares another's that got its id in a control topic made again during the run", async () => {
  const site = await deployed({ dialect: "plain" });
  try {
    const [mine, deleting] = [await site.run().create("Schema", { avro: avro("mine") }), site.run()];
    await deleting.refresh(mine);
    await (await site.deployment.iggy()).deleteTopic((await site.deployment.describe()).control);
    const theirs = await site.run().create("Schema", { avro: avro("theirs") });
    expect(theirs.id).toBe(mine.id);
    await deleting.delete(mine).catch(() => {});
    expect(await site.run().refresh(theirs)).toMatchObject({ id: theirs.id });
  } finally {
    await site.close();
  }
});

test("state of a newer format is refused", async () => {
  const site = await deployed();
  const made = await site.run().create("Projection", projection);
  await expect(site.run().refresh({ ...made, state: { ...made.state, [MEMORY]: "v=2" } })).rejects.toThrow(
    "state/newer-format",
  );
  await site.close();
});
