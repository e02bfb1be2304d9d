import { resourceIdOf } from ".";
import { controlCodec, mainTarget } from "../wire";
import { avro, binding, CONTROL, deploy, newFolder, ORDERS, passTime, projection } from "./fixtures/harness";

const order = projection("order.v1", ["id"]);
const graph = projection("ops.v1", [], { kind: 1, entity_schema: { nodes: [{ label: "A", value_pointer: "/a" }] } });
const warehouse = { id: "warehouse", kind: "columnar" };
const ids = (entries: any[]) => entries.map(({ projection }) => projection.id);

test("the dialects differ in the keys of their capabilities, and plain Iggy has none", async () => {
  const targets = await (await deploy({ backends: [warehouse] })).get("capabilities");
  expect(targets).toMatchObject({
    agent_workflow: false,
    graph: true,
    watch: true,
    backends: [{ id: "embedded" }, warehouse],
  });
  expect(targets).not.toHaveProperty("destinations");

  const backends = [{ ...warehouse, generation: 4, ready: false, mode: "lakehouse" as const }];
  const index = await (await deploy({ dialect: "index", backends, watch: false })).get("capabilities");
  expect(index).toMatchObject({ destinations: {}, watch: false });
  expect(index.backends[1]).toMatchObject({
    resource_id: resourceIdOf("warehouse"),
    label: "warehouse",
    mode: "lakehouse",
    observed_backend_generation: 4,
    readiness: { ready: false },
  });

  const plain = await deploy({ dialect: "plain" });
  expect(await plain.call("GET", "/agdx/capabilities")).toMatchObject({ status: 404, text: "" });
  expect(await plain.iggy.streams()).toEqual([]);
});

test("a write through /agdx is a record on the control topic, and the registry goes when the topic is purged", async () => {
  const local = await deploy();
  await local.post("projections", order);
  const [record] = await local.read(CONTROL);
  expect((await controlCodec()).decode(record!.payload).command).toEqual({
    type: "RegisterProjection",
    projection: order,
  });
  expect(ids(await local.get("projections"))).toEqual(["order.v1"]);
  await local.call("DELETE", "/streams/_agdx/topics/control.commands/purge");
  expect(await local.get("projections")).toEqual([]);
});

test("each family shows only its own, and lists can be filtered", async () => {
  const local = await deploy();
  const odd = "a/b %41?\n";
  for (const body of [order, projection(odd, [])]) await local.post("projections", body);
  await local.post("graphs", graph);
  await local.post("bindings", binding("order.v1"));
  expect((await local.get(`projections/${encodeURIComponent(odd)}`)).projection.id).toBe(odd);
  expect(ids(await local.get("graphs"))).toEqual(["ops.v1"]);
  expect((await local.get("projections/ops.v1")).code).toBe("not_found");
  expect((await local.get("graphs/order.v1")).code).toBe("not_found");
  for (const filter of ["topic=orders", "id_prefix=ord", "name_contains=der", "search=v1"]) {
    expect(ids(await local.get(`projections?${filter}`))).toEqual(["order.v1"]);
  }
  expect((await local.post("projections", graph)).status).toBe(400);
  expect((await local.post("projections", { id: 1 })).json.code).toBe("invalid_argument");
  await local.call("DELETE", "/agdx/bindings", ORDERS);
  expect(await local.get("projections/order.v1")).not.toHaveProperty("bindings");
});

test("without the graph capability its routes and its commands are refused", async () => {
  const local = await deploy({ graph: false });
  expect((await local.call("GET", "/agdx/graphs")).status).toBe(501);
  await local.command({ type: "RegisterGraph", projection: graph });
  local.reconfigure({ graph: true });
  expect(await local.get("graphs")).toEqual([]);
  expect(await local.deadLetters()).toMatchObject([{ projection: "ops.v1", reason: "graphs are not enabled" }]);
});

test("a rejected command gets one dead letter, however often the log is folded", async () => {
  const data = newFolder();
  const first = await deploy({ data });
  await first.post("schemas", { source: avro("int") });
  await first.command({ type: "RegisterSchema", schema: { id: 1, source: avro("long") } });
  await first.command({ type: "ApplyBinding", binding: binding("absent.v1") });
  await first.send([Buffer.from("junk")], [], CONTROL);
  await first.post("projections", order);
  await first.post("bindings", binding("order.v1", { targets: [mainTarget("warehouse", "t")] }));

  const second = await deploy({ data, backends: [warehouse] });
  await second.post("schemas", { source: avro("string") });
  expect((await second.get("schemas/1")).schema.source).toEqual(avro("int"));
  expect(await second.get("projections/order.v1")).not.toHaveProperty("bindings");
  expect(await second.deadLetters()).toMatchObject([
    { kind: "control_rejected", schema: 1 },
    { source: ORDERS, reason: expect.stringContaining("absent.v1") },
    { kind: "control_undecodable" },
    { reason: 'backend "warehouse" is not configured' },
  ]);
});

test("under an apply delay nothing shows early, and allocations by two processes get distinct ids", async () => {
  const options = { data: newFolder(), applyDelayMs: 600_000 };
  const both = [await deploy(options), await deploy(options)];
  const replies = await Promise.all([0, 1, 0, 1, 0, 1].map((n) => both[n]!.post("schemas", { source: avro("int") })));
  expect(replies.map(({ json }) => json).sort()).toEqual([1, 2, 3, 4, 5, 6]);
  expect(await both[0]!.get("schemas")).toEqual([]);
  passTime(601_000);
  expect(await both[0]!.get("schemas")).toHaveLength(6);
});

test("a plane that never applies keeps what it had, and applies the rest once it resumes", async () => {
  const data = newFolder();
  await (await deploy({ data })).post("projections", order);
  await (await deploy({ data, neverApply: true })).command({ type: "DropProjection", id: "order.v1" });
  const stuck = await deploy({ data, neverApply: true });
  expect(ids(await stuck.get("projections"))).toEqual(["order.v1"]);
  stuck.reconfigure({ neverApply: false });
  expect(await stuck.get("projections")).toEqual([]);
});

test("lists come in pages on request", async () => {
  const local = await deploy({ pagedLists: true });
  for (let n = 0; n < 12; n++) await local.post("schemas", { source: avro("int") });
  expect((await local.get("schemas")).items).toHaveLength(10);
  expect(await local.get("schemas?page=3&results=5")).toMatchObject({
    items: [{ schema: { id: 11 } }, { schema: { id: 12 } }],
    page: 3,
    total_pages: 3,
    total_results: 12,
  });
  expect((await local.get("schemas?results=101")).code).toBe("invalid_argument");
});

test("allocation can answer the id of an equal live schema, but never a tombstone's", async () => {
  const local = await deploy({ reuseSchemaIds: true });
  const allocate = async () => (await local.post("schemas", { source: avro("int") })).json;
  expect([await allocate(), await allocate()]).toEqual([1, 1]);
  await local.call("DELETE", "/agdx/schemas/1");
  expect(await allocate()).toBe(2);
  expect((await local.get("schemas/1")).dropped).toBe(true);
});

describe("the index dialect", () => {
  test("applies an operation id once, also after a restart", async () => {
    const options = { data: newFolder(), dialect: "index" } as const;
    const repeatable = `projections?operation_id=${2n ** 128n - 1n}`;
    const first = await deploy(options);
    await first.post(repeatable, order);
    await first.call("DELETE", "/agdx/projections/order.v1?operation_id=7");
    const second = await deploy(options);
    expect((await second.post(repeatable, order)).status).toBe(202);
    expect(await second.get("projections")).toEqual([]);
    expect(await second.read(CONTROL)).toHaveLength(2);
    expect((await second.post("projections?operation_id=0", order)).status).toBe(400);
  });

  test("keeps what was written before the upgrade, and ignores records that it did not append", async () => {
    const data = newFolder();
    const old = await deploy({ data, backends: [warehouse] });
    await old.post("projections", order);
    await old.command({ type: "ApplyBinding", binding: binding("order.v1") });
    const other = { source: { stream: "shop", topic: "other" }, targets: [mainTarget("warehouse", "t")] };
    await old.command({ type: "ApplyBinding", binding: binding("order.v1", other) });

    const upgraded = await deploy({ data, dialect: "index", backends: [warehouse] });
    await upgraded.command({ type: "DropProjection", id: "order.v1" });
    expect((await upgraded.get("projections/order.v1")).bindings).toEqual([
      binding("order.v1", { targets: undefined, index: "orders" }),
      binding("order.v1", {
        ...other,
        targets: undefined,
        index: "t",
        backend: { resource_id: resourceIdOf("warehouse"), generation: 1 },
      }),
    ]);
  });

  test.each([
    [{ generation: 2 }, "is at generation 2, not 1"],
    [{ mode: "lakehouse" as const }, "cannot be a target"],
  ])("rejects a binding to a backend with %j", async (traits, reason) => {
    const local = await deploy({ dialect: "index", backends: [{ ...warehouse, ...traits }] });
    await local.post("projections", order);
    const backend = { resource_id: resourceIdOf("warehouse"), generation: 1 };
    await local.post("bindings", binding("order.v1", { index: "t", backend }));
    expect(await local.get("projections/order.v1")).not.toHaveProperty("bindings");
    expect((await local.deadLetters())[0].reason).toContain(reason);
  });

  test("can demand scopes, with a registry and dead letters for each stream", async () => {
    const local = await deploy({ dialect: "index", requireScope: true });
    expect((await local.get("capabilities")).versions.features & (1 << 13)).not.toBe(0);
    expect((await local.post("projections", order)).status).toBe(400);
    expect((await local.post("schemas", { source: avro("int") })).status).toBe(400);
    for (const stream of ["a", "b"])
      expect((await local.post("schemas", { source: avro("int"), stream })).json).toBe(1);
    expect(await local.get("schemas?stream=c")).toEqual([]);
    await local.post("bindings", binding("stream:shop/absent.v1"));
    expect(await local.deadLetters("stream:shop/_agdx/dlq")).toHaveLength(1);
  });
});
