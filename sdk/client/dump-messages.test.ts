import { setImmediate } from "node:timers/promises";
import { createIggy, type Iggy } from "../../provider/iggy";
import { openLocal, serveLocal } from "../../provider/local";
import { DumpInterrupted, dumpMessages, dumpMessagesFrom, type DumpedMessage, type DumpRange } from "./dump-messages";

const source = { stream: "shop", topic: "orders" };
const whole = { ...source, partition: 1, startOffset: 0, includeStartMessage: true };
const upTo = (count: number, first = 0) => Array.from({ length: count - first }, (_, i) => first + i);

let local: Awaited<ReturnType<typeof openLocal>>;
let iggy: Iggy;
let polls: URL[];
let failsAt: number;

const send = (count: number, payload = Buffer.from("x"), to = iggy) =>
  to.send(
    source,
    { kind: "partition", id: 1 },
    upTo(count).map(() => ({ payload })),
  );

async function createTopic(client: Iggy) {
  await client.createStream(source.stream);
  await client.createTopic(source, {
    partitions: 2,
    compression: "none",
    expiryMicros: undefined,
    maxBytes: undefined,
    options: {},
  });
}

async function dump(request: Partial<DumpRange> = {}, client = iggy) {
  const messages: DumpedMessage[] = [];
  const result = await dumpMessagesFrom(client, { ...whole, ...request }, (message) => messages.push(message));
  return { ...result, messages, offsets: messages.map(({ offset }) => offset) };
}

beforeEach(async () => {
  local = await openLocal({ dialect: "plain" });
  [polls, failsAt] = [[], 0];
  const fetch = async (request: Request) => {
    const isPoll = request.method === "GET" && request.url.includes("/messages");
    if (isPoll && polls.push(new URL(request.url)) === failsAt)
      throw Object.assign(new Error(), { code: "ECONNRESET" });
    return local.fetch(request);
  };
  iggy = createIggy({ url: "http://local.invalid", fetch });
  await createTopic(iggy);
});
afterEach(() => iggy.close().then(() => local.close()));

test("a message has its id, offset, time, raw payload and headers", async () => {
  const sent = {
    id: 2n ** 127n + 1n,
    payload: Buffer.of(0, 255),
    headers: [{ key: "agdx.sid", kind: "uint32", value: 7 }],
  };
  await iggy.send(source, { kind: "partition", id: 1 }, [sent]);
  const [message] = (await dump()).messages;
  expect(message).toMatchObject({ ...sent, offset: 0 });
  expect(message!.time.getTime()).toBe(Math.floor(message!.timestampMicros / 1000));
});

test("the start message is left out unless it is asked for", async () => {
  await send(100);
  expect((await dump({ includeStartMessage: undefined })).offsets).toEqual(upTo(100, 1));
  expect((await dump({ startOffset: 98n })).offsets).toEqual([98, 99]);
});

test("an empty partition, and a start at or past the end, deliver nothing and are no gap", async () => {
  await send(3);
  for (const request of [{ partition: 0 }, { startOffset: 2, includeStartMessage: false }, { startOffset: 50 }]) {
    expect(await dump(request)).toMatchObject({ delivered: 0, lastOffset: undefined, gaps: [] });
  }
});

test("both times are inclusive, and an end of zero is no bound", async () => {
  for (let i = 0; i < 5; i++) await send(1);
  const { messages } = await dump();
  const at = (offset: number) => messages[offset]!.timestampMicros;
  expect((await dump({ startTime: at(1), endTime: at(3) })).offsets).toEqual([1, 2, 3]);
  expect((await dump({ startTime: at(3), endTime: 0 })).offsets).toEqual([3, 4]);
  expect((await dump({ startTime: at(1), startOffset: 4 })).offsets).toEqual([4]);
  expect((await dump({ startTime: at(4) + 1 })).offsets).toEqual([]);
  expect((await dump({ endTime: messages[4]!.time })).offsets).toEqual(upTo(5));
});

test("it ends where the log ended when the call began", async () => {
  await send(20);
  expect(await dumpMessagesFrom(iggy, whole, () => send(1))).toMatchObject({ delivered: 20, lastOffset: 19 });
});

test("it reads at most one page ahead of the callback, and fewer messages when they are large", async () => {
  await send(20, Buffer.alloc(400_000));
  const ahead: number[] = [];
  await dumpMessagesFrom(iggy, whole, async ({ offset }) => {
    await setImmediate();
    const asked = polls.at(-1)!.searchParams;
    ahead.push(Number(asked.get("value")) + Number(asked.get("count")) - offset);
  });
  expect(Math.max(...ahead.slice(8))).toBeLessThanOrEqual(4);
});

test("an error from the callback stops it and comes out unchanged", async () => {
  await send(20);
  const error = new DumpInterrupted({ findings: [] } as any, 99);
  const onMessage = jest.fn().mockResolvedValueOnce(undefined).mockRejectedValue(error);
  await expect(dumpMessagesFrom(iggy, whole, onMessage)).rejects.toBe(error);
  expect(onMessage).toHaveBeenCalledTimes(2);
});

test.each([
  [1, undefined],
  [2, 7],
])("a cut connection at poll %d is not retried, and says where to resume", async (poll, lastOffset) => {
  await send(30);
  failsAt = poll;
  const offsets: number[] = [];
  const error = await dumpMessagesFrom(iggy, whole, ({ offset }) => offsets.push(offset)).catch((e) => e);
  expect([
    error instanceof DumpInterrupted,
    error.has("deployment/unreachable"),
    error.lastOffset,
    polls.length,
  ]).toEqual([true, true, lastOffset, poll]);
  const rest = await dump(lastOffset === undefined ? {} : { startOffset: lastOffset, includeStartMessage: false });
  expect([...offsets, ...rest.offsets]).toEqual(upTo(30));
});

test.each([
  [5, 4],
  [30, 29],
])("when retention has left the log from offset %d, the gap is reported", async (oldest, lastOffset) => {
  await send(30);
  const retained: Iggy = {
    ...iggy,
    poll: (topic, poll) => iggy.poll(topic, { ...poll, from: { offset: Math.max((poll.from as any).offset, oldest) } }),
  };
  const onGap = jest.fn();
  const gap = { firstOffset: 2, lastOffset };
  expect(await dump({ startOffset: 2, onGap }, retained)).toMatchObject({ gaps: [gap], offsets: upTo(30, oldest) });
  expect(onGap.mock.calls).toEqual([[gap]]);
});

test("a purge during the read is an error, not an early end, and offers no offset to resume from", async () => {
  await send(200);
  const purge = () => iggy.request({ method: "DELETE", path: "/streams/shop/topics/orders/purge" });
  const error = await dumpMessagesFrom(iggy, whole, ({ offset }) => offset === 0 && purge()).catch((e) => e);
  expect([error.has("dump/rewritten"), error instanceof DumpInterrupted]).toEqual([true, false]);
});

test("an abort stops it with the signal's reason", async () => {
  await send(5);
  const controller = new AbortController();
  const reason = new Error("enough");
  const onMessage = jest.fn(() => controller.abort(reason));
  for (let call = 0; call < 2; call++) {
    await expect(dumpMessagesFrom(iggy, { ...whole, signal: controller.signal }, onMessage)).rejects.toBe(reason);
  }
  expect(onMessage).toHaveBeenCalledTimes(1);
});

test.each([
  [
    { stream: undefined, topic: undefined, partition: undefined, startOffset: undefined },
    /stream is req.*\n.*topic is req.*\n.*partition is req.*\n.*startOffset is req/,
  ],
  [{ startTime: new Date(2000), endTime: new Date(1000) }, /endTime is before startTime/],
  [{ startTime: Date.UTC(2026, 0) }, /looks like milliseconds/],
  [{ endTime: new Date(NaN) }, /valid Date/],
  [{ startOffset: -1 }, /startOffset is not a whole number/],
  [{ topic: "7" }, /takes for the id/],
  [{ partition: 2 }, /no partition 2/],
  [{ topic: "other" }, /dump\/not-found/],
])("%j is refused by name", async (request, message) => {
  await expect(dump(request)).rejects.toThrow(message);
  await expect(dump(request)).rejects.not.toBeInstanceOf(DumpInterrupted);
});

test("the request's settings reach a server, and the environment fills the rest", async () => {
  const server = await serveLocal({ dialect: "plain", port: 0 });
  const client = createIggy({ url: server.url, username: "iggy", password: "iggy" });
  const environment = jest.replaceProperty(process, "env", { LASERDATA_PASSWORD: "iggy" });
  try {
    await createTopic(client);
    await send(3, undefined, client);
    expect(await dumpMessages({ ...whole, url: server.url, username: "iggy" }, () => {})).toMatchObject({
      delivered: 3,
    });
    await expect(dumpMessages({ ...whole, endtime: 1 } as any, () => {})).rejects.toThrow("endtime");
  } finally {
    environment.restore();
    await client.close();
    await server.close();
  }
});
