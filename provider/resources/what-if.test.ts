import { encode as cbor } from "cborg";
import { startFaultyProxy } from "../../test/support/faulty-proxy";
import { formatFinding } from "../findings";
import { serveLocal } from "../local";
import { bindingOf, codec, projectionOf, schemaId, text } from "../records/fixtures/declarations";
import { openDeployment, resolveSettings } from "../registry";
import type { Header } from "../wire";
import { whatIf } from "./what-if";

const live = projectionOf(["id", "amount"]);
const moved = projectionOf(["id", { name: "amount", pointer: "/total" }]);

let cleanups: (() => Promise<void>)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

async function openShop(topics = ["orders"], partitions = 1, scope?: string) {
  const server = await serveLocal(scope ? { dialect: "index", requireScope: true } : {});
  const proxy = await startFaultyProxy(server.url);
  const [admin, deployment] = [server, proxy].map(({ url }) =>
    openDeployment(resolveSettings({ url, username: "iggy", password: "iggy", scope }, {})),
  );
  cleanups = [server.close, proxy.close, admin.close, deployment.close];
  const iggy = await admin.iggy();
  await iggy.createStream("shop");
  await admin.apply({ type: "RegisterProjection", projection: live });
  for (const topic of topics) {
    const settings = { compression: "none", expiryMicros: undefined, maxBytes: undefined, options: {} };
    await iggy.createTopic({ stream: "shop", topic }, { partitions, ...settings });
    await admin.apply({ type: "ApplyBinding", binding: bindingOf(topic) });
  }
  function send(count: number, record: object, { topic = "orders", id = 0, headers = [] as Header[] } = {}) {
    const payload = ArrayBuffer.isView(record) ? (record as Uint8Array) : Buffer.from(JSON.stringify(record));
    return iggy.send({ stream: "shop", topic }, { kind: "partition", id }, Array(count).fill({ payload, headers }));
  }
  return { send, proxy, run: (next = moved, size = 500) => whatIf(deployment, live, next, size) };
}

test("it gives each column's fill rate before and after, and a collapse is a finding, from reads alone", async () => {
  const { send, run, proxy } = await openShop();
  await send(485, { id: 1, amount: 5 });
  await send(15, { id: 1, amount: 5, total: 5 });
  expect(await run()).toMatchObject([
    { severity: "info", message: "id: 100% to 100% of 500 records; amount: 100% to 3% of 500 records." },
    { code: "what-if/collapse", path: "fields[1].pointer", message: "amount: 100% to 3% of 500 records." },
  ]);
  expect(proxy.log.filter(({ method }) => method !== "GET").map(({ path }) => path)).toEqual(["/users/login"]);
  expect(proxy.log.map(({ path }) => path).join()).not.toContain("auto_commit=true");
});

test("under a scope, records that stamp the scoped id count, as do those that stamp none", async () => {
  const { send, run } = await openShop(["orders"], 1, "shop");
  await send(3, { id: 1, amount: 5 }, { headers: [text("agdx.ref", `stream:shop/${live.id}`)] });
  await send(1, { id: 1, amount: 5 });
  expect((await run())[1]).toMatchObject({ code: "what-if/collapse", message: "amount: 100% to 0% of 4 records." });
});

test("a column that keeps half of its records has not collapsed", async () => {
  const { send, run } = await openShop();
  await send(1, { amount: 5 });
  await send(1, { amount: 5, total: 5 });
  expect((await run()).map(({ code }) => code)).toEqual(["what-if/fill-rates"]);
});

test("it takes the latest records of all topics and partitions together, however unevenly they lie", async () => {
  const { send, run } = await openShop(["orders", "returns"], 3);
  for (const id of [0, 1, 2]) await send(400, { amount: 1 }, { id });
  await send(2400, { amount: 1, total: 1 }, { id: 1 });
  await send(100, { amount: 1, total: 1 }, { topic: "returns", id: 2 });
  expect((await run(moved, 2500))[0].message).toContain("amount: 100% to 100% of 2500 records");
  expect((await run(moved, 2501))[0].message).toContain("amount: 100% to over 99% of 2501 records");
  expect((await run(moved, 9000))[0].message).toContain("of 3700 records");
});

test("large records are read a few at a time", async () => {
  const { send, run, proxy } = await openShop();
  await send(30, { amount: 1, note: "x".repeat(600_000) });
  expect((await run())[0].message).toContain("of 30 records");
  expect(proxy.log.flatMap(({ path }) => /messages.*count=(\d+)/.exec(path)?.[1] ?? [])).toEqual(["16", "7", "7"]);
});

test("only the records routed to the projection count, and index headers fill columns", async () => {
  const { send, run } = await openShop();
  await send(7, { amount: 1 }, { headers: [text("agdx.ref", "other.v1")] });
  await send(2, { amount: 1 }, { headers: [text("agdx.ref", "order.v1"), text("agdx.idx.amount", "1")] });
  expect((await run())[0].message).toContain("amount: 100% to 100% of 2 records");
});

test("new and removed columns are shown, a new one that stays empty warns, and a vector can collapse", async () => {
  const { send, run } = await openShop();
  await send(4, { id: 1, amount: 1, city: "Oslo", embedding: [1] });
  const extraction = { fields: [], inline_payload: true, vector_field: "/vector" };
  expect(await run(projectionOf(["id", "city", "cuntry"], { extraction }))).toMatchObject([
    { message: expect.stringMatching(/city: new, 100% of 4 records;.*amount: 100% of 4 records, removed/) },
    { code: "what-if/empty-column", severity: "warning", path: "fields[2].pointer" },
    { code: "what-if/collapse", path: "vectorField" },
  ]);
});

test("each side decodes with its own codec, failures are counted, and nothing of a record is printed", async () => {
  const { send, run } = await openShop();
  await send(6, cbor({ id: "SECRET", amount: 1, SECRET: 1 }), {
    headers: [codec(3), text("agdx.idx.SECRET", "SECRET")],
  });
  await send(1, Buffer.from("SECRET"), { headers: [codec(1)] });
  await send(1, { id: "SECRET" }, { headers: [schemaId(99)] });
  const findings = await run({ ...live, content_type: "json" });
  expect(findings.map(({ message }) => message)).toEqual([
    "id: 75% to 0% of 8 records; amount: 75% to 0% of 8 records.",
    "id: 75% to 0% of 8 records.",
    "amount: 75% to 0% of 8 records.",
    "8 of 8 records would not decode (7 not in the codec, 1 without a usable schema); 2 did not before.",
  ]);
  expect(JSON.stringify(findings) + findings.map((item) => formatFinding(item)).join()).not.toContain("SECRET");
});

test.each([
  [[], 0, /no binding admits "order.v1"/],
  [["orders"], 0, /there are none in "shop\/orders"/],
  [["orders"], 3, /none of the latest 3 records in "shop\/orders" is routed/],
])("with nothing to try the edit on, it says why (%#)", async (topics, count, why) => {
  const { send, run } = await openShop(topics);
  if (count > 0) await send(count, {}, { headers: [text("agdx.ref", "other.v1")] });
  expect(await run()).toMatchObject([{ code: "what-if/no-records", message: expect.stringMatching(why) }]);
});
