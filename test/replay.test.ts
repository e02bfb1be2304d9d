import { setTimeout as sleep } from "node:timers/promises";
import { partitionCount, partitionPages } from "../provider/iggy";
import { closing, first, json, login, proxied } from "../provider/iggy/fixtures/servers";
import { openDeployment, resolveSettings } from "../provider/registry";
import { REPLAYS_STREAM } from "../provider/registry/replays";
import { register, rows } from "../provider/wire/fixtures/declarations";
import { ledgerTopic } from "../cli/replay/ledger";
import { progressText } from "../cli/replay/print";
import { Replay, type ReplayRequest } from "../cli/replay/replay";

const [from, to] = ["old", "new"].map((topic) => ({ stream: "shop", topic }));
const SEND = /^POST \/streams\/shop\/topics\/new\/messages/;
const stamp = (value: string) => ({ key: "agdx.ref", kind: "string", value });
const names = (prefix: string, count: number, start = 0) =>
  Array.from({ length: count }, (_, n) => `${prefix}${start + n}`);

async function world({
  sources = 1,
  targets = 1,
  dialect = "plain",
  iggy = undefined,
  source = {},
  scope = undefined,
} = {}) {
  const { server, proxy, direct } = await proxied({ dialect: dialect as "plain", iggy, sizeFloorBytes: 0 });
  const open = (url: string) => closing(openDeployment(resolveSettings({ url, ...login, scope, timeout: "3s" }, {})));
  const create = (topic, partitions, more = {}) =>
    direct.createTopic(topic, {
      partitions,
      compression: "none",
      expiryMicros: undefined,
      maxBytes: undefined,
      options: {},
      ...more,
    });
  await direct.createStream("shop");
  await create(from, sources, source);
  await create(to, targets);
  const write = async (texts: string[], { topic = from, id = 0, headers = [] } = {}) => {
    await direct.send(
      topic,
      { kind: "partition", id },
      texts.map((text) => ({ payload: Buffer.from(text), headers })),
    );
    await sleep(2);
  };
  const messages = async (source = to) => {
    const all = [];
    for (let partition = 0; partition < (await partitionCount(direct, source)); partition++) {
      all.push([]);
      for await (const page of partitionPages(direct, { source, partition })) all[partition].push(...page.messages);
    }
    return all;
  };
  const held = async () => (await messages()).map((partition) => partition.map(({ payload }) => payload.toString()));
  const start = (request: Partial<ReplayRequest> = {}) => {
    const [deployment, codes, states] = [open(proxy.url), [], []];
    // A turn does not run out on a busy machine. A test that waits for one to do so gives a shorter lease.
    const timing = { leaseMs: 6000, landingMs: 1200 };
    const listener = { warn: ({ code }) => codes.push(code), state: (state) => states.push(state) };
    const replay = new Replay(deployment, { from, to, timing, ...request }, listener);
    return { deployment, states, done: replay.run().then(() => ({ ...replay.tally, codes })) };
  };
  const recreate = (topic) =>
    direct
      .deleteTopic(topic)
      .then(() => sleep(2))
      .then(() => create(topic, 1));
  const run = (request?: Partial<ReplayRequest>) => start(request).done;
  return { server, proxy, direct, owner: open(server.url), write, messages, held, start, run, create, recreate };
}

const until = async (condition: () => unknown) => {
  while (!(await condition())) await sleep(10);
};

test("on Iggy 0.8, a crash that spares the copies does not have them made again", async () => {
  const { server, direct, write, run, held } = await world({ iggy: "0.8" });
  const saved = (...topics) => Promise.all(topics.map((topic) => direct.flush(topic, 0)));
  await write(["a"]);
  await run();
  await saved(ledgerTopic(REPLAYS_STREAM, from, to));
  await write(["b"]);
  await run();
  await saved(from, to);
  await server.crash();
  await run();
  expect(await held()).toEqual([["a", "b"]]);
});

test("copies keep their payload, headers and order, and a second run copies only what is new", async () => {
  const { write, run, held, direct } = await world({ sources: 2, targets: 2 });
  const part = (kind: string, hex: string) => ({ kind, value: Buffer.from(hex, "hex").toString("base64") });
  const user_headers = [
    { key: part("string", "61"), value: part("string", "ff00") },
    { key: part("uint8", "07"), value: part("uint64", "ffffffffffffffff") },
  ];
  const body = { partitioning: part("partition_id", "01000000"), messages: [{ payload: "eA==", user_headers }] };
  await direct.request({ method: "POST", path: "/streams/shop/topics/old/messages", body });
  await write(names("a", 100));
  expect(await run()).toEqual({ copied: 101, skipped: 0, expired: 0, left: 0, codes: [] });
  await write(["y"], { id: 1 });
  expect(await run()).toMatchObject({ copied: 1, skipped: 101, codes: [] });
  expect(await held()).toEqual([names("a", 100), ["x", "y"]]);
  const polled = await direct.request({ method: "GET", path: "/streams/shop/topics/new/messages?partition_id=1" });
  expect(polled.json).toMatchObject({ messages: [{ user_headers }, { user_headers: [] }] });
});

test("after a crash between a send and its note, the copies are found among a producer's records", async () => {
  const { write, start, run, held, proxy } = await world();
  await write(names("a", 100));
  const crashed = start({ timing: { leaseMs: 2000, landingMs: 0 } });
  let sends = 0;
  proxy.faults.onResponse = async ({ method, path }) => {
    if (SEND.test(`${method} ${path}`) && ++sends === 2) await crashed.deployment.close();
  };
  await expect(crashed.done).rejects.toThrow();
  await write(["direct"], { topic: to });
  expect(await run()).toMatchObject({ copied: 28, skipped: 72 });
  expect(await held()).toEqual([[...names("a", 72), "direct", ...names("a", 28, 72)]]);
});

test.each(["drop-after", "drop-before"] as const)("a send cut by %s is stored once", async (fault) => {
  const { write, run, held, proxy } = await world();
  await write(names("a", 20));
  proxy.faults.onRequest = first(SEND, fault);
  await run();
  expect(await held()).toEqual([names("a", 20)]);
});

test("the next run waits for a send that timed out and lands late", async () => {
  const { write, start, held, proxy, direct } = await world();
  await write(names("a", 5));
  let late;
  proxy.faults.onRequest = ({ method, path, body }) => {
    if (!SEND.test(`${method} ${path}`) || late) return;
    late = () => direct.request({ method: "POST", path, bodyText: body });
    proxy.faults.onRequest = first(/^GET \/streams\/shop\/topics\/new\/messages/, json(403, { id: 41 }));
    return json(504, { code: "produce_timeout" });
  };
  const timing = { leaseMs: 6000, landingMs: 3000 };
  await expect(start({ timing }).done).rejects.toThrow("deployment/outcome-unknown");
  const next = start();
  await until(() => next.states.includes("waiting"));
  await late();
  expect(await next.done).toMatchObject({ copied: 0, skipped: 5 });
  expect(await held()).toEqual([names("a", 5)]);
});

test("replays that run at once take turns", async () => {
  const { write, run, held } = await world();
  await write(names("a", 200));
  const tallies = await Promise.all([run(), run(), run()]);
  expect(tallies.map(({ copied }) => copied).sort()).toEqual([0, 0, 200]);
  expect(await held()).toEqual([names("a", 200)]);
});

test("a partition's copies stay together when the counts differ, and when the target grows", async () => {
  const { write, run, held, direct } = await world({ sources: 3, targets: 2 });
  for (const [id, name] of ["a", "b", "c"].entries()) await write(names(name, 2), { id });
  expect((await run()).codes).toEqual(["replay/order"]);
  await direct.setPartitions(to, 3);
  await write(["c2"], { id: 2 });
  await run();
  expect(await held()).toEqual([["a0", "a1", "c0", "c1", "c2"], ["b0", "b1"], []]);
});

test("a new target is filled again, a new source is copied whole, and lost progress doubles nothing", async () => {
  const { write, run, held, recreate, direct } = await world();
  await write(names("a", 3));
  await run();
  await recreate(to);
  await write(names("direct", 4), { topic: to });
  expect(await run()).toMatchObject({ copied: 3, codes: ["replay/rewritten"] });
  await recreate(from);
  await write(names("b", 4));
  expect(await run()).toMatchObject({ copied: 4, codes: ["replay/rewritten"] });
  await direct.deleteStream("_replays");
  await write(["b4"]);
  expect(await run()).toMatchObject({ copied: 1, skipped: 4, codes: [] });
  expect(await held()).toEqual([[...names("direct", 4), ...names("a", 3), ...names("b", 5)]]);
});

test("copies that the server acknowledged and then lost are made again", async () => {
  const { write, run, held, proxy } = await world();
  await write(names("a", 20));
  proxy.faults.onRequest = first(SEND, json(201, { confirmations: [] }));
  expect((await run()).codes).toEqual(["replay/order"]);
  expect(await held()).toEqual([[...names("a", 12, 8), ...names("a", 8)]]);
});

test("it counts the records that retention removed before they had a copy", async () => {
  const { write, run, held } = await world({ source: { maxBytes: 2 ** 20, options: { segment_size: "1 MiB" } } });
  await write(["a0"]);
  await run();
  await write(["lost", "x".repeat(2 ** 20)]);
  await write(["kept"]);
  expect(await run()).toMatchObject({ copied: 1, expired: 2, codes: ["replay/expired"] });
  expect(await held()).toEqual([["a0", "kept"]]);
});

test("--since holds for later runs, unless one gives an earlier time", async () => {
  const { write, run, held, messages } = await world();
  for (const text of names("a", 2)) await write([text]);
  const sinceMicros = (await messages(from))[0][1].timestampMicros;
  expect(await run({ sinceMicros })).toMatchObject({ copied: 1, skipped: 1 });
  await write(["a2"]);
  expect(await run({ sinceMicros: Date.now() * 1000 })).toMatchObject({ copied: 1, codes: ["replay/resumed"] });
  expect(await run()).toMatchObject({ copied: 0 });
  expect(await run({ sinceMicros: 1 })).toMatchObject({ copied: 1, codes: ["replay/order"] });
  expect(await held()).toEqual([["a1", "a2", "a0"]]);
});

test("--since holds although nothing has been copied, and when the target is made again", async () => {
  const { write, run, held, recreate } = await world();
  const now = () => ({ sinceMicros: Date.now() * 1000 });
  await write(["early"]);
  expect(await run(now())).toMatchObject({ copied: 0 });
  await write(["a0"]);
  expect(await run(now())).toMatchObject({ copied: 1 });
  await recreate(to);
  await run(now());
  expect(await held()).toEqual([["a0"]]);
});

test("records that --since left out are no loss when retention removes them", async () => {
  const { write, run } = await world({ source: { maxBytes: 2 ** 20, options: { segment_size: "1 MiB" } } });
  await write(["early"]);
  const sinceMicros = Date.now() * 1000;
  await write(["a0"]);
  await run({ sinceMicros });
  await write(["x".repeat(2 ** 20)]);
  await write(["kept"]);
  expect(await run()).toMatchObject({ copied: 1, expired: 1 });
});

test("it warns of a target that keeps less than the source holds", async () => {
  const { write, run, create } = await world();
  const small = { stream: "shop", topic: "small" };
  await create(small, 1, { maxBytes: 2 ** 20, options: { segment_size: "1 MiB" } });
  for (const letter of "abc") await write([letter.repeat(2 ** 19)]);
  expect((await run()).codes).toEqual([]);
  expect((await run({ to: small })).codes).toEqual(["replay/target-small"]);
});

test.each([
  ["a short name", "between"],
  ["a name too long for its progress topics", "between".repeat(30)],
])("it takes no record to a topic that has its copy by way of a third with %s", async (_, topic) => {
  const { write, run, held, create } = await world();
  const between = { stream: "shop", topic };
  await create(between, 1);
  await write(["a0"]);
  await run({ to: between });
  await run({ from: between });
  await expect(run()).rejects.toThrow(/replay\/invalid.*"shop\/old".*another way/s);
  const sinceMicros = Date.now() * 1000;
  await write(["a1"]);
  await run({ sinceMicros });
  expect(await held()).toEqual([["a0", "a1"]]);
});

test("it warns of an earlier replay whose topics it cannot tell", async () => {
  const { write, run, create, owner } = await world();
  await (await owner.iggy()).createStream(REPLAYS_STREAM);
  await create(ledgerTopic(REPLAYS_STREAM, from, { stream: "shop", topic: "between".repeat(30) }), 1);
  await write(["a0"]);
  expect((await run()).codes).toEqual(["replay/earlier-unknown"]);
});

test("it stamps another projection, and refuses one that the target's binding does not admit", async () => {
  const { write, run, messages, owner } = await world({ dialect: "targets" });
  expect((await run()).codes).toEqual(["replay/no-rows"]);
  for (const id of ["new.v1", "new.v2"]) await owner.apply(register(rows(id, "field")));
  const binding = { source: to, allowed_projections: ["new.v1", "new.v2"], default_projection: null, notify: false };
  await owner.apply({ type: "ApplyBinding", binding });
  for (const ref of ["old.v1", "old.v2"]) await write(['{"field":1}'], { headers: [stamp(ref)] });
  await expect(run({ projections: ["new.v3"] })).rejects.toThrow(/replay\/invalid.*admits new.v1, new.v2/s);
  expect((await run({ projections: ["old.v2=new.v2", "new.v1"] })).codes).toEqual([]);
  await write(["{}"], { headers: [stamp("old.v1")] });
  expect((await run({ projections: ["old.v1=old.v1"] })).codes).toEqual(["replay/no-rows"]);
  const stamps = ["new.v1", "new.v2", "old.v1"].map((ref) => [stamp(ref)]);
  expect((await messages())[0].map(({ headers }) => headers)).toEqual(stamps);
});

async function versioned(scope?: string) {
  const made = await world({ dialect: "index", scope });
  const pointers = { 1: "/amount", 2: "/total" };
  for (const source of [from, to]) {
    const ids = [1, 2].map((version) => `shop.${source.topic}.v${version}`);
    for (const [at, id] of ids.entries()) {
      const fields = [
        { name: "id", pointer: "/id" },
        { name: "amount", pointer: pointers[at + 1] },
      ];
      const projection = rows(id, "id");
      await made.owner.apply(register({ ...projection, extraction: { ...projection.extraction, fields } }));
    }
    const binding = { source, allowed_projections: ids, default_projection: ids[0], notify: false };
    await made.owner.apply({ type: "ApplyBinding", binding });
  }
  const write = (text: string, id?: string) =>
    made.write([text], { headers: id ? [stamp(scope ? `stream:${scope}/${id}` : id)] : [] });
  const stamps = async () => (await made.messages())[0].map(({ headers }) => headers[0]?.value);
  return { ...made, write, stamps };
}

test.each([
  [undefined, ""],
  ["shop", ""],
  ["team", "stream:team/"],
])("between typed streams under the scope %s, each version keeps its number", async (scope, prefix) => {
  const { write, run, stamps } = await versioned(scope);
  await write('{"id":1,"amount":5}', "shop.old.v1");
  await write('{"id":2,"total":5}', "shop.old.v2");
  await write('{"id":3,"amount":5}');
  expect(await run()).toMatchObject({ copied: 3, codes: [] });
  expect(await stamps()).toEqual([`${prefix}shop.new.v1`, `${prefix}shop.new.v2`, undefined]);
});

test("it stops before a copy that would lose a column or its row, unless its stamp is named", async () => {
  const { write, run, stamps, owner } = await versioned();
  await write('{"id":1,"amount":5}', "shop.old.v1");
  await write('{"id":2,"total":5}', "shop.old.v2");
  await expect(run({ projections: ["shop.new.v2"] })).rejects.toThrow(/"shop.old.v1".*the column "amount" empty/);
  await owner.apply({ type: "RemoveBinding", source: to, projection_ref: "shop.new.v2" });
  await expect(run()).rejects.toThrow(/"shop.old.v2".*make no row.*--projection shop.old.v2=shop.old.v2/s);
  expect(await stamps()).toEqual([]);
  expect((await run({ projections: ["shop.old.v2=shop.old.v2"] })).codes).toEqual(["replay/no-rows"]);
  await write('{"id":3,"amount":5}');
  await run({ projections: ["-=shop.new.v1"] });
  expect(await stamps()).toEqual(["shop.new.v1", "shop.old.v2", "shop.new.v1"]);
});

test("it stops before the records of a retired version, whose rows the old table still has", async () => {
  const { write, run, stamps, owner } = await versioned();
  await write('{"id":1,"amount":5}', "shop.old.v1");
  for (const source of [from, to])
    await owner.apply({ type: "RemoveBinding", source, projection_ref: `shop.${source.topic}.v1` });
  await expect(run()).rejects.toThrow(/replay\/invalid.*"shop.old.v1" make no row.*--projection shop.old.v1=ID/s);
  await expect(run({ projections: ["shop.new.v2"] })).rejects.toThrow(/"shop.old.v1".*the column "amount" empty/);
  expect(await stamps()).toEqual([]);
});

test("a record that stamps no projection gets the version that its schema is labelled with", async () => {
  const { owner, run, messages, direct } = await versioned();
  await owner.apply({ type: "RemoveBinding", source: from, projection_ref: null });
  const { id } = await owner.allocate({ source: { kind: "json_schema", schema: "{}" }, name: "shop/old-v2" });
  const headers = [{ key: "agdx.sid", kind: "uint32", value: id }] as const;
  await direct.send(from, { kind: "balanced" }, [{ payload: Buffer.from('{"id":1,"total":5}'), headers }]);
  await run();
  expect((await messages())[0][0].headers).toContainEqual(stamp("shop.new.v2"));
});

test("it copies no copy back to a topic that still has its record", async () => {
  const { write, run, messages, recreate } = await world();
  const back = { from: to, to: from };
  const old = async () => (await messages(from))[0].map(({ payload }) => payload.toString());
  await write(["a0"]);
  await run();
  await sleep(2);
  await write(["b0"], { topic: to });
  await expect(run(back)).rejects.toThrow(/replay\/invalid.*those records twice/);
  await run({ ...back, sinceMicros: (await messages())[0][1].timestampMicros });
  expect(await old()).toEqual(["a0", "b0"]);
  await recreate(from);
  await run({ ...back, sinceMicros: 1 });
  expect(await old()).toEqual(["a0", "b0"]);
});

test("it follows through an outage, and when stopped copies what has come", async () => {
  const { write, start, held, proxy } = await world();
  const stop = new AbortController();
  const { states, done } = start({ quietMs: Infinity, stop: stop.signal });
  await until(() => states.includes("following"));
  proxy.faults.onRequest = first(/topics\/old/, { status: 503, headers: { "retry-after": "60" } });
  await write(["a0"]);
  await until(async () => (await held())[0].length === 1);
  await write(["a1"]);
  stop.abort();
  expect(await done).toMatchObject({ copied: 2, codes: ["replay/interrupted"] });
});

test("it refuses a copy into the source, the control topic or nothing, and progress that is not its own", async () => {
  const { run, write } = await world();
  await expect(run({ to: from })).rejects.toThrow(/replay\/invalid.*into itself/);
  await expect(run({ to: { stream: "_agdx", topic: "control.commands" } })).rejects.toThrow("control topic");
  await expect(run({ to: { stream: "shop", topic: "nwe" } })).rejects.toThrow("dump/not-found");
  await run();
  await write(["{}"], { topic: { stream: "_replays", topic: "shop/old to shop/new" } });
  await expect(run()).rejects.toThrow("replay/bad-progress");
});

test("progress has the time left", () => {
  expect(progressText("copying", { copied: 250_000, left: 750_000, skipped: 0, expired: 0 }, 50)).toBe(
    "250,000 of 1,000,000 records (25%), 5,000 a second, about 3 min left.",
  );
});
