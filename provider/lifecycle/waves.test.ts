import { Waves } from "./waves";

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** Gives the function that adds a step, and the times at which the steps started, counted from now. */
function timed(waves: Waves) {
  const [zero, starts] = [Date.now(), []];
  return { starts, step: () => waves.join(async () => void starts.push(Date.now() - zero)) };
}

async function crowded() {
  const waves = new Waves();
  await Promise.all(Array.from({ length: 25 }, timed(waves).step));
  void waves.join(() => new Promise(() => {}));
  await jest.advanceTimersByTimeAsync(1000);
  return timed(waves);
}

test("steps that come one after another never wait, however many they are", async () => {
  const { step, starts } = timed(new Waves());
  for (let count = 0; count < 100; count++) await step();
  expect(starts).toEqual(Array(100).fill(0));
});

test("in a crowded run, steps that come close together start together", async () => {
  const { step, starts } = await crowded();
  for (const pause of [10, 10, 100, 100]) {
    void step();
    await jest.advanceTimersByTimeAsync(pause);
  }
  expect(starts).toEqual([45, 45, 45, 145]);
});

test("a wave leaves when it is full, and a trickle of steps cannot hold one for ever", async () => {
  const { step, starts } = await crowded();
  await Promise.all(Array.from({ length: 40 }, step));
  expect(starts.splice(0)).toEqual(Array(40).fill(0));
  for (let count = 0; count < 25; count++) {
    void step();
    await jest.advanceTimersByTimeAsync(20);
  }
  expect(starts).toEqual(Array(25).fill(500));
});

test("a step that fails does not fail its wave", async () => {
  const waves = new Waves();
  const steps = Array.from({ length: 65 }, (_, n) => waves.join(async () => (n === 30 ? Promise.reject(n) : n)));
  const failed = (await Promise.allSettled(steps)).flatMap((one) => (one.status === "rejected" ? one.reason : []));
  expect(failed).toEqual([30]);
});

/** An engine that hands over a step a millisecond after one of its places is free. Gives the sizes of the waves. */
async function engine(waves: Waves, parallel: number, count: number) {
  const sizes = new Map<number, number>();
  const after = (ms: number) => new Promise((done) => setTimeout(done, ms));
  const step = () => (sizes.set(Date.now(), (sizes.get(Date.now()) ?? 0) + 1), after(5));
  const place = async () => {
    while (count-- > 0) await after(1).then(() => waves.join(step));
  };
  const done = Promise.all(Array.from({ length: parallel }, place));
  await jest.runAllTimersAsync();
  await done;
  return [...sizes.values()];
}

test.each([2, 8, 16, 32])(
  "with --parallel %i, few waves wait for steps that the engine cannot send",
  async (parallel) => {
    const zero = Date.now();
    const sizes = await engine(new Waves(), parallel, 100 * parallel);
    // A hundred turns take 600 ms with no waves, and 3,100 when each waits for a lull.
    expect(Date.now() - zero).toBeLessThan(900);
    expect(sizes.toSorted((a, b) => a - b)[sizes.length >> 1]).toBeGreaterThanOrEqual(parallel / 2);
  },
);

test.each([
  ["at once, when more steps overlap than before", 2, 20, 200],
  ["little by little, when they do not", 16, 0, 2000],
])("after a narrow phase, waves grow again %s", async (_, chains, stepMs, count) => {
  const waves = new Waves();
  await engine(waves, chains, 15 * chains);
  const starts = [];
  for (let n = 0; n < count; n++) {
    void waves.join(async () => (starts.push(Date.now()), stepMs && new Promise((done) => setTimeout(done, stepMs))));
    await jest.advanceTimersByTimeAsync(2);
  }
  expect(starts.filter((start) => start === starts.at(-1))).toHaveLength(40);
});
