import { adapters, succeeded, UNKNOWN_OUTPUT } from "../support";
import { expectReport } from "./reported";
import { firstProgram, lifecycleTable } from "./table";
import { edited, expectClean, liveNames, programOf, world } from "./world";

describe.each(adapters)("with the %s adapter", (adapter) => {
  let deployment, stack, program, ids;

  beforeAll(async () => {
    ({ deployment, stack } = await world(adapter));
    program = firstProgram(deployment.name);
    await deployment.sent();
  });

  test("a whole stack previews from nothing, with unknown ids, and writes nothing", async () => {
    const preview = succeeded<any>(await stack.preview(programOf(program)));
    expect(preview.changes).toEqual(Object.fromEntries(Object.keys(program).map((name) => [name, "create"])));
    expect(preview.outputs.order ?? UNKNOWN_OUTPUT).toBe(UNKNOWN_OUTPUT);
    expect(preview.codes).not.toContain("check/skipped");
    expect([await deployment.sent(), await deployment.read.stream(deployment.name("shop"))]).toEqual([[], undefined]);
  });

  test("after up, neither a refresh nor a preview shows anything", async () => {
    ids = succeeded<any>(await stack.up(programOf(program))).outputs;
    expect((await deployment.sent()).sort()).toEqual([
      "ApplyBinding",
      "RegisterGraph",
      "RegisterProjection",
      "RegisterProjection",
      "RegisterSchema",
    ]);
    expect(succeeded<any>(await stack.refresh()).changes).toEqual({});
    await expectClean(stack, program);
  });

  lifecycleTable(String).forEach(({ title }, index) =>
    test(title, async () => {
      const row = lifecycleTable(deployment.name)[index]!;
      if (row.pinned && deployment.dialect === "index")
        return console.warn(`Not run, since this deployment chooses schema ids: ${title}`);
      const next = edited(program, row.edit);
      const said = (outcome, code) => {
        const texts = outcome.findings
          .filter((item) => item.code === code)
          .map((item) => `${item.message} ${item.remedy}`);
        expect({ [code]: texts }).toEqual({
          [code]: expect.arrayContaining([expect.stringContaining(row.naming ?? "")]),
        });
      };

      const preview = await stack.previewJson(programOf(next));
      await expectReport(row, preview.stdout);
      if (row.fails) {
        expect(preview.ok).toBe(false);
        said(preview, row.fails);
        expect(preview.output).not.toMatch(/\bat .*\.js:\d+/);
        expect(await deployment.sent()).toEqual([]);
        return;
      }
      expect(succeeded<any>(preview).changes).toEqual(row.changes ?? {});
      if (row.says) said(preview, row.says);

      const up = await stack.up(programOf(next));
      expect(await deployment.sent()).toEqual(row.commands ?? []);
      if (row.refused) {
        expect(up.ok).toBe(false);
        said(up, row.refused);
        await row.live?.(deployment, { before: ids, after: ids });
        return;
      }
      expect(succeeded<any>(up).changes).toEqual(preview.changes);
      // An edit that keeps the id leaves it known.
      if (row.changes?.order !== "replace") expect(preview.outputs.order).toBe(ids.order);
      await row.live?.(deployment, { before: ids, after: up.outputs });
      [program, ids] = [next, up.outputs];
    }),
  );

  test("at the end a refresh still shows nothing, destroy removes everything, and up brings it back", async () => {
    expect(succeeded<any>(await stack.refresh()).changes).toEqual({});
    const before = await liveNames(deployment);
    succeeded(await stack.destroy());
    expect(await liveNames(deployment)).toEqual({ schemas: [], projections: [], bindings: [], topic: undefined });
    succeeded(await stack.up(programOf(program)));
    const schemas = deployment.dialect === "index" ? [expect.any(Number)] : before.schemas;
    expect(await liveNames(deployment)).toEqual({ ...before, schemas, topic: expect.any(Number) });
  });
});
