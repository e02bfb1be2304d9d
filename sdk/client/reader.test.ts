import pRetry from "p-retry";
import { defineStream } from ".";
import { collect, openShop, Order, source } from "./fixtures/shop";

async function shopWith(count: number, options?: Parameters<typeof openShop>[0]) {
  const shop = await openShop(options);
  const stream = await shop.open();
  const write = (from: number, to: number, note?: string) => {
    for (let id = from; id < to; id++) stream.write({ id, note });
    return stream.flush();
  };
  await write(0, count);
  const read = (after?: string) => collect(stream.read({ after }));
  return {
    ...shop,
    stream,
    write,
    read,
    ids: async (after?: string) => (await read(after)).map(({ value }) => value.id),
  };
}

test("it gives every value in order, over many pages, and ends", async () => {
  const { read } = await shopWith(1200);
  const records = await read();
  expect(records.map(({ value }) => value)).toEqual(Array.from({ length: 1200 }, (_, id) => ({ id })));
  expect(records.every(({ missed }) => missed === 0)).toBe(true);
  expect(Math.abs(records[0].time.getTime() - Date.now())).toBeLessThan(3_600_000);
});

test("it resumes behind a token, also on another handle", async () => {
  const { read, ids, write, open } = await shopWith(3);
  const [first, , last] = await read();
  expect(await ids(first.token)).toEqual([1, 2]);
  expect(await ids(last.token)).toEqual([]);
  await write(3, 4);
  expect(await collect((await open()).read({ after: `${last.token}\r\n` }))).toMatchObject([{ value: { id: 3 } }]);
});

test("an empty topic gives nothing", async () => {
  expect(await (await shopWith(0)).ids()).toEqual([]);
});

test("it ends where the log ended when it began", async () => {
  const { stream, write } = await shopWith(60);
  let count = 0;
  for await (const { value } of stream.read()) {
    if (count++ === 0) await write(60, 70);
    expect(value.id).toBeLessThan(60);
  }
  expect(count).toBe(60);
});

test("it says how many records the budget dropped behind the token", async () => {
  const { read, write, errors } = await shopWith(1, { local: { sizeFloorBytes: 0 }, bound: false });
  const [{ token }] = await read();
  await write(1, 41, "x".repeat(100_000));
  await write(41, 43);
  const [first, second] = await pRetry(
    async () => {
      errors.length = 0;
      const records = await read(token);
      expect(records[0].value.id).toBeGreaterThan(1);
      return records;
    },
    { minTimeout: 20 },
  );
  expect([first.missed, second.missed]).toEqual([first.value.id - 1, 0]);
  expect(errors).toMatchObject([{ code: "client/gap", count: first.missed }]);
  expect((await read())[0].missed).toBe(0);
});

test("a record of another type is counted, reported without its content, and stops nothing", async () => {
  const { iggy, ids, write, errors, stream } = await shopWith(1);
  const strays = ["secret", '{"id":"secret"}'].map((text) => ({ payload: Buffer.from(text) }));
  await iggy.send(source, { kind: "partition", id: 0 }, strays);
  await write(1, 2);
  expect(await ids()).toEqual([0, 1]);
  expect(stream.stats.unreadable).toBe(2);
  expect(errors.map(({ message }) => message)).toEqual([
    expect.stringMatching(/offset 1 .*it is not JSON/),
    expect.stringMatching(/offset 2 .*\/id/),
  ]);
  expect(errors.join()).not.toContain("secret");
});

test("what other producers put in other partitions is read too, once", async () => {
  const { iggy, read, ids, write } = await shopWith(1, { partitions: 2 });
  await iggy.send(source, { kind: "partition", id: 1 }, [{ payload: Buffer.from('{"id":100}') }]);
  const records = await read();
  expect(records.map(({ value }) => value.id)).toEqual([0, 100]);
  await write(1, 2);
  expect(await ids(records[1].token)).toEqual([1]);
});

test("a token that is damaged, or from another topic, is refused", async () => {
  const { read, connection, createTopic, stream } = await shopWith(1);
  const [{ token }] = await read();
  await expect(read("42")).rejects.toThrow(/^client\/bad-token.*not a resume token/);
  expect(() => stream.read(token as never)).toThrow("read({ after })");
  await createTopic("returns");
  const returns = await connection.open(defineStream("returns", Order, 1), { stream: "shop" });
  await expect(collect(returns.read({ after: token }))).rejects.toThrow(/from another topic than "shop\/returns"/);
});

test("a token from before the topic was recreated is refused", async () => {
  const { read, iggy, createTopic, write } = await shopWith(2);
  const [{ token }] = await read();
  await iggy.deleteTopic(source);
  await createTopic("orders");
  await write(0, 5);
  await expect(read(token)).rejects.toThrow(/^client\/stale-token.*recreated/);
});

test.each([1, 5])("a token from before a purge is refused, with %d records written since", async (count) => {
  const { read, iggy, write } = await shopWith(3);
  const [, , { token }] = await read();
  expect((await iggy.request({ method: "DELETE", path: "/streams/shop/topics/orders/purge" })).status).toBe(204);
  await write(0, count);
  await expect(read(token)).rejects.toThrow(/^client\/stale-token.*purged/);
});

test.each(["its signal", "close"])("with follow it waits for new records, until %s ends it", async (how) => {
  const { stream, write } = await shopWith(1);
  const stop = new AbortController();
  const records = stream.read({ follow: true, signal: stop.signal });
  expect((await records.next()).value).toMatchObject({ value: { id: 0 } });
  const waiting = records.next();
  await write(1, 2);
  expect((await waiting).value).toMatchObject({ value: { id: 1 } });
  const last = records.next();
  await (how === "close" ? stream.close() : stop.abort());
  expect((await last).done).toBe(true);
});
