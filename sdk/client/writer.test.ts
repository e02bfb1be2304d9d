import pRetry from "p-retry";
import { reporter, StreamError } from "./errors";
import { openShop, source } from "./fixtures/shop";

const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const REFUSED = { status: 400, body: JSON.stringify({ id: 1, code: "disk_full", reason: "No space is left" }) };

function gate() {
  let open!: () => void;
  return { opened: new Promise<void>((resolve) => (open = resolve)), open };
}

afterEach(() => jest.restoreAllMocks());

test("write returns before anything is stored, and flush waits until it is", async () => {
  const shop = await openShop();
  const stream = await shop.open();
  const [arrived, released] = [gate(), gate()];
  shop.proxy.faults.onRequest = () => (arrived.open(), released.opened);
  expect(stream.write({ id: 1 })).toBeUndefined();
  const flushed = jest.fn();
  const flushing = stream.flush().then(flushed);
  await arrived.opened;
  expect(await shop.storedIds()).toEqual([]);
  expect(flushed).not.toHaveBeenCalled();
  expect(stream.stats).toMatchObject({ pending: 1, stored: 0 });
  released.open();
  await flushing;
  expect(await shop.storedIds()).toEqual([1]);
  expect(stream.stats).toMatchObject({ pending: 0, stored: 1, failed: 0 });
});

test("writes are batched, and keep their order through throttling and lost replies", async () => {
  const shop = await openShop({ partitions: 3 });
  const stream = await shop.open();
  const faults = ["throttle", "drop-after", "pass", "drop-before"] as const;
  let sends = 0;
  shop.proxy.faults.onRequest = (request) => (shop.isSend(request) ? faults[sends++] : undefined);
  for (const id of range(300)) stream.write({ id, note: "x".repeat(10_000) });
  await stream.close();
  expect(await shop.storedIds()).toEqual(range(300));
  expect(sends).toBe(5);
  expect(shop.errors).toEqual([]);
});

test("a write is stored without a flush, as it was when written, though its caller then fails", async () => {
  const shop = await openShop();
  const stream = await shop.open();
  const order = { id: 1 };
  expect(() => {
    stream.write(order);
    order.id = 2;
    throw new Error("the caller fails");
  }).toThrow("the caller fails");
  await pRetry(async () => expect(await shop.storedIds()).toEqual([1]), { minTimeout: 5 });
});

test("an invalid value throws, and disturbs no other write", async () => {
  const shop = await openShop();
  const stream = await shop.open();
  stream.write({ id: 1 });
  expect(() => stream.write({ id: "2" } as never)).toThrow(/^client\/invalid-value.*\/id: .*expected number/);
  expect(() => stream.write({ id: 2, note: "x".repeat(1_400_000) })).toThrow(/^client\/unserialisable/);
  stream.write({ id: 3, note: "x".repeat(1_399_900) });
  await stream.flush();
  expect(await shop.storedIds()).toEqual([1, 3]);
});

test("a storage failure goes to onError and the counter, and never to the caller", async () => {
  const shop = await openShop();
  const stream = await shop.open();
  shop.proxy.faults.onRequest = (request) => (shop.isSend(request) ? REFUSED : undefined);
  range(3).forEach((id) => stream.write({ id }));
  await stream.flush();
  expect(shop.errors).toMatchObject([
    { code: "client/not-stored", count: 3, message: expect.stringContaining("No space") },
  ]);
  shop.proxy.faults = {};
  stream.write({ id: 3 });
  await stream.flush();
  expect(stream.stats).toMatchObject({ pending: 0, stored: 1, failed: 3 });
  expect(await shop.storedIds()).toEqual([3]);
});

test("a deleted topic is a storage failure too", async () => {
  const shop = await openShop();
  const stream = await shop.open();
  await shop.iggy.deleteTopic(source);
  for (const id of range(2)) {
    stream.write({ id });
    await stream.flush();
  }
  expect(shop.errors.map(({ code }) => code)).toEqual(["client/not-stored", "client/not-stored"]);
});

test("once the connection is known to be broken write throws, until the server is back", async () => {
  const shop = await openShop({ settings: { timeout: "300ms" } });
  const stream = await shop.open();
  shop.proxy.faults = { dropBefore: 1 };
  range(3).forEach((id) => stream.write({ id, note: "x".repeat(1_000_000) }));
  await stream.flush();
  expect(shop.errors).toMatchObject([
    { code: "client/not-stored", count: 3, message: expect.stringContaining("Cannot reach") },
  ]);
  expect(() => stream.write({ id: 3 })).toThrow(/^client\/broken.*Cannot reach/);
  shop.proxy.faults = {};
  await pRetry(() => stream.write({ id: 4 }), { minTimeout: 100, factor: 1, retries: 100 });
  await stream.flush();
  expect(await shop.storedIds()).toEqual([4]);
});

test("a full buffer drops the new values, reports them once, and takes more after a flush", async () => {
  const shop = await openShop();
  const stream = await shop.open({ bufferBytes: 25_000 });
  range(10).forEach((id) => stream.write({ id, note: "x".repeat(10_000) }));
  expect(stream.stats).toMatchObject({ pending: 2, failed: 8 });
  await stream.flush();
  expect(shop.errors).toMatchObject([{ code: "client/buffer-full", count: 8 }]);
  stream.write({ id: 10, note: "x".repeat(30_000) });
  await stream.flush();
  expect(await shop.storedIds()).toEqual([0, 1, 10]);
});

test("an onError that writes into the full buffer is not called for ever", async () => {
  const shop = await openShop();
  const onError = jest.fn(() => stream.write({ id: 9 }));
  const stream = await shop.open({ bufferBytes: 1, onError });
  range(2).forEach((id) => stream.write({ id }));
  await stream.flush();
  expect(onError).toHaveBeenCalledTimes(1);
  expect(stream.stats).toMatchObject({ stored: 1, failed: 2 });
});

test("flush does not wait for what is written after it", async () => {
  const shop = await openShop();
  const stream = await shop.open();
  let next = 1;
  shop.proxy.faults.onRequest = () => void (next < 50 && stream.write({ id: next++ }));
  stream.write({ id: 0 });
  await stream.flush();
  expect(stream.stats.stored).toBe(1);
  shop.proxy.faults = {};
});

test.each([
  [
    "throws",
    () => {
      throw new Error("oops");
    },
  ],
  ["rejects", () => Promise.reject(new Error("oops"))],
])("an onError that %s becomes a warning, and stops nothing", async (_, onError) => {
  const warn = jest.spyOn(process, "emitWarning").mockImplementation(() => {});
  const shop = await openShop();
  const stream = await shop.open({ bufferBytes: 1, onError });
  range(2).forEach((id) => stream.write({ id }));
  await stream.close();
  expect(warn).toHaveBeenCalledWith(expect.stringMatching(/onError threw \(oops\).*buffer-full/), "LaserDataWarning");
  expect(await shop.storedIds()).toEqual([0]);
});

test("without an onError, a loss is a process warning", () => {
  const warn = jest.spyOn(process, "emitWarning").mockImplementation(() => {});
  reporter(undefined)(new StreamError("client/not-stored", 1, "Lost.", "Retry."));
  expect(warn).toHaveBeenCalledWith("client/not-stored: Lost. Remedy: Retry.", "LaserDataWarning");
});
