import { client, count, first, json, proxied } from "./fixtures/servers";

const source = { stream: "shop", topic: "orders" };
const zero = { kind: "partition", id: 0 } as const;
const text = (payload: string) => ({ payload: Buffer.from(payload) });
const all = (partition = 0) => ({ partition, from: "first", count: 1000 }) as const;

async function withTopic(partitions = 1) {
  const { proxy, direct } = await proxied({ dialect: "plain" });
  await direct.createStream(source.stream);
  const settings = { compression: "none", expiryMicros: undefined, maxBytes: undefined };
  await direct.createTopic(source, { ...settings, partitions, options: {} });
  return { proxy, direct, iggy: client(proxy.url) };
}

test("a message comes back with its 128-bit id and its headers", async () => {
  const { iggy } = await withTopic();
  const message = { ...text("one"), id: 2n ** 127n + 1n, headers: [{ key: "agdx.sid", kind: "uint32", value: 7 }] };
  await iggy.send(source, zero, [message]);
  expect(await iggy.poll(source, all())).toMatchObject({ currentOffset: 0, messages: [{ ...message, offset: 0 }] });
});

test("a large send is split under the body limit and keeps its order", async () => {
  const { iggy, proxy } = await withTopic();
  await iggy.send(
    source,
    zero,
    [..."abcde"].map((letter) => text(letter.repeat(700_000))),
  );
  const page = await iggy.poll(source, all());
  expect(page?.messages.map(({ payload }) => String.fromCharCode(payload[0]!))).toEqual([..."abcde"]);
  expect(count(proxy, /POST .*messages/)).toBe(3);
});

test("one message past the limit refuses the whole send", async () => {
  const { iggy, proxy } = await withTopic();
  await expect(iggy.send(source, zero, [text("a"), text("b".repeat(1_500_000))])).rejects.toThrow("too-large");
  expect(proxy.log).toEqual([]);
});

test.each(["drop-before", "drop-after"] as const)(
  "after %s a batch is stored once, in any partition",
  async (fault) => {
    const { iggy, proxy } = await withTopic(3);
    for (const payload of "abc") {
      proxy.faults.onRequest = first(/POST .*messages/, fault);
      await iggy.send(source, { kind: "balanced" }, [text(payload)]);
    }
    const pages = await Promise.all([0, 1, 2].map((partition) => iggy.poll(source, all(partition))));
    expect(pages.flatMap((page) => page!.messages.map(({ payload }) => String(payload))).sort()).toEqual([..."abc"]);
  },
);

test("a batch that cannot be looked for is not sent again", async () => {
  const { iggy, proxy } = await withTopic();
  proxy.faults.onRequest = ({ method, path }) =>
    path.includes("messages") ? (method === "GET" ? json(403, { id: 41 }) : "drop-after") : undefined;
  await expect(iggy.send(source, zero, [text("a")])).rejects.toThrow("deployment/outcome-unknown");
  expect(count(proxy, /POST .*messages/)).toBe(1);
});

test("no more than 32 sends are in flight", async () => {
  const { iggy, proxy } = await withTopic();
  let [inFlight, most] = [0, 0];
  proxy.faults = { onRequest: () => void (most = Math.max(most, ++inFlight)), onResponse: () => void inFlight-- };
  await Promise.all(Array.from({ length: 100 }, () => iggy.send(source, zero, [text("a")])));
  expect(most).toBeGreaterThan(1);
  expect(most).toBeLessThanOrEqual(32);
});

test.each([json(404, { id: 3007, code: "partition_not_found" }), json(504, { code: "partition_read_timeout" })])(
  "a poll straight after a create outlasts $status",
  async (answer) => {
    const { iggy, proxy } = await withTopic();
    proxy.faults.onRequest = first(/GET .*messages/, answer, 2);
    expect(await iggy.poll(source, all())).toEqual({ currentOffset: 0, messages: [] });
  },
);

test("a missing topic or partition polls as undefined, and a send to it fails", async () => {
  const { iggy } = await withTopic();
  const absent = { ...source, topic: "absent" };
  expect([await iggy.poll(absent, all()), await iggy.poll(source, all(1))]).toEqual([undefined, undefined]);
  await expect(iggy.send(absent, zero, [text("a")])).rejects.toThrow("deployment/not-found");
});
