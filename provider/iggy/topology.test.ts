import { client, count, first, proxied } from "./fixtures/servers";

const source = { stream: "a shop/é?", topic: "orders#1" };
const limitless = { compression: "none", expiryMicros: undefined, maxBytes: undefined };
const topic = { ...limitless, partitions: 1, options: {} };

async function withStream() {
  const { proxy, direct } = await proxied({ dialect: "plain" });
  await direct.createStream(source.stream);
  return { proxy, direct, iggy: client(proxy.url) };
}

test("never and unlimited round-trip, and clearing a limit really clears it", async () => {
  const { iggy } = await withStream();
  expect(await iggy.createTopic(source, topic)).toMatchObject({ name: source.topic, partitions: 1, ...limitless });
  const limited = { compression: "gzip", expiryMicros: 3_600_000_000, maxBytes: 2 ** 31 };
  await iggy.updateTopic(source, limited);
  expect(await iggy.topics(source.stream)).toMatchObject([limited]);
  await iggy.updateTopic(source, limitless);
  expect(await iggy.topic(source)).toMatchObject(limitless);
});

test("what is gone reads as undefined, and deleting it succeeds", async () => {
  const { iggy } = await withStream();
  await iggy.deleteTopic(source);
  await iggy.deleteStream(source.stream);
  await iggy.deleteStream(source.stream);
  expect([await iggy.stream(source.stream), await iggy.topic(source)]).toEqual([undefined, undefined]);
  await expect(iggy.createTopic(source, topic)).rejects.toThrow("deployment/not-found");
});

test("a name that Iggy would take for an id never reaches it", async () => {
  const { iggy, proxy } = await withStream();
  await expect(iggy.deleteStream("0")).rejects.toThrow("deployment/bad-name");
  await expect(iggy.createStream("7")).rejects.toThrow("deployment/bad-name");
  await expect(iggy.createTopic({ ...source, topic: ".." }, topic)).rejects.toThrow("deployment/bad-name");
  expect(proxy.log).toEqual([]);
});

test.each(["drop-before", "drop-after"] as const)(
  "a create survives %s, and still tells a taken name",
  async (fault) => {
    const { iggy, proxy } = await withStream();
    proxy.faults.onRequest = first(/POST .*topics/, fault);
    expect(await iggy.createTopic(source, topic)).toMatchObject({ name: source.topic });
    proxy.faults.onRequest = first(/POST .*topics/, fault);
    expect(await iggy.createTopic(source, topic)).toBe("exists");
  },
);

test.each([5, 2])("partitions go from 3 to exactly %d although the reply is lost", async (wanted) => {
  const { iggy, proxy } = await withStream();
  await iggy.createTopic(source, { ...topic, partitions: 3 });
  proxy.faults.onRequest = first(/partitions/, "drop-after" as const);
  await iggy.setPartitions(source, wanted);
  expect((await iggy.topic(source))?.partitions).toBe(wanted);
  expect(count(proxy, /partitions/)).toBe(1);
});
