import { adapters, succeeded } from "../support";
import { survey } from "../faults/survey";
import { configOf, programOf, record, releases, restored } from "./recordings";

beforeAll(async () => {
  if (process.env.LASERDATA_TEST_RECORD) await record(process.env.LASERDATA_TEST_RECORD);
});

const cases = releases.flatMap((release) => adapters.map((adapter) => ({ release, adapter })));

describe.each(cases)("a stack that release $release left on the $adapter adapter", ({ release, adapter }) => {
  test("previews clean, refreshes unchanged, and is destroyed without touching its neighbour", async () => {
    const stack = await restored(release, adapter);
    const stored = () => Object.fromEntries(stack.resources().map(({ urn, id, outputs }) => [urn, { id, outputs }]));
    const [state, before] = [stored(), await survey(configOf(stack))];
    expect(new Set(stack.resources().map(({ type }) => type)).size).toBe(6);

    const preview = succeeded(await stack.preview(programOf(release, adapter)));
    expect(preview.steps.map(({ op }) => op)).toEqual(Object.keys(state).map(() => "same"));
    expect(preview.findings.filter(({ severity }) => severity !== "info")).toEqual([]);

    expect(succeeded(await stack.refresh()).changes).toEqual({});
    expect(stored()).toEqual(state);
    expect(await survey(configOf(stack))).toEqual(before);

    succeeded(await stack.destroy());
    const neighbours = before.items.filter(({ key }) => !key.includes(` ${adapter}`));
    expect(neighbours).toHaveLength(before.items.length / 2);
    expect((await survey(configOf(stack))).items).toEqual(neighbours);
    expect(stack.resources()).toEqual([]);
  });

  test("is refused by name, and left whole, when its format is a later release's", async () => {
    const stack = await restored(release, adapter, (text) => text.replaceAll(/("__laserdata": "v=)\d+/g, "$1999"));
    const before = await survey(configOf(stack));
    for (const outcome of [await stack.preview(programOf(release, adapter)), await stack.destroy()]) {
      expect(outcome.ok).toBe(false);
      expect(outcome.output).toMatch(/state\/newer-format.*format 999.*Upgrade pulumi-laserdata/);
      expect(outcome.output).not.toMatch(/^\s+at .*:\d+:\d+/m);
    }
    expect(await survey(configOf(stack))).toEqual(before);
  });
});
