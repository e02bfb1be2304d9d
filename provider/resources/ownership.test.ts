import { randomUUID } from "node:crypto";
import { deployed } from "./fixtures/stack";

const declarations = [
  ["Stream", { name: "shop", allowDeletion: true }],
  ["Schema", { avro: '"long"' }],
  ["Projection", { projectionId: "order.v1", fields: [{ name: "id" }] }],
] as const;

describe.each(declarations)("with two providers in one run, a %s", (kind, declared) => {
  let staging, production, made, run;
  beforeEach(async () => {
    [staging, production, run] = [await deployed(), await deployed(), randomUUID()];
    made = await staging.run().create(kind, declared);
  });
  afterEach(() => Promise.all([staging.close(), production.close()]));

  async function survivesDelete(): Promise<boolean> {
    await staging.run({}, run).delete(made);
    return (await staging.run().refresh(made)) !== undefined;
  }

  test("is deleted although the other creates a namesake in another deployment", async () => {
    expect((await production.run({}, run).create(kind, declared)).id).toBe(made.id);
    expect(await survivesDelete()).toBe(false);
  });

  test("is deleted although the other finds such a namesake unchanged", async () => {
    await production.run({}, run).plan(await production.run().create(kind, declared), declared);
    expect(await survivesDelete()).toBe(false);
  });

  test("is spared when the other has adopted it", async () => {
    await staging.run({ adopt: true }, run).create(kind, declared);
    expect(await survivesDelete()).toBe(true);
  });

  test("is spared when the other has only checked it", async () => {
    await staging.run({}, run).check(kind, declared);
    expect(await survivesDelete()).toBe(true);
  });
});
