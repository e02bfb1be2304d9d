import { UNKNOWN } from "../resources";
import { deployed } from "../resources/fixtures/stack";

const source = { stream: "shop", topic: "orders" };
const topic = { stream: "shop", name: "orders", allowDeletion: true };
const projection = { projectionId: "order.v1", fields: [{ name: "id" }] };
const binding = { source, defaultProjection: "order.v1" };

let site;
const run = () => site.run({}, undefined, true);
beforeEach(async () => {
  site = await deployed();
  await run().create("Stream", { name: "shop" });
});
afterEach(() => site.close());

test("a waiver that undoing drift needs is not called unused, and is once the drift is undone", async () => {
  await run().create("Projection", projection);
  const waived = { ...binding, waive: ["retention/keeps-less"] };
  const bound = await run().create("ProjectionBinding", binding);
  const live = await site.deployment.fresh.binding(source, ["order.v1"]);
  await site.deployment.apply({ type: "ApplyBinding", binding: { ...live, retention: { kind: "keep" } } });
  await expect(run().plan(bound, binding)).rejects.toThrow("retention/keeps-less");

  const undoing = run();
  expect((await undoing.plan(bound, waived)).action).toBe("update");
  expect(undoing.saidCodes()).toEqual(expect.arrayContaining(["resource/drifted", "retention/keeps-less"]));
  expect(undoing.saidCodes()).not.toContain("waiver/unused");
  const mended = await undoing.update(bound, waived);

  const later = run();
  expect((await later.plan(mended, waived)).action).toBe("same");
  expect(later.saidCodes()).toContain("waiver/unused");

  await site.deployment.apply({ type: "ApplyBinding", binding: { ...live, retention: { kind: "keep" } } });
  await expect(run().plan(mended, waived)).rejects.toThrow("was for an earlier edit");
});

test("an unused waiver is named on a schema with an allocated id, and beside the failure that it missed", async () => {
  const schema = { avro: '"long"', waive: ["schema/field-removed"] };
  const [made, previewing] = [await run().create("Schema", schema), run()];
  await previewing.plan(made, schema);
  expect(previewing.saidCodes()).toEqual(["waiver/unused"]);

  const [wide, failing] = [await run().create("Topic", { ...topic, partitions: 2 }), run()];
  const { codes } = await failing.check("Topic", { ...topic, waive: ["topic/smaller-cap"] }, wide);
  expect([codes, failing.saidCodes()]).toEqual([["topic/fewer-partitions"], ["waiver/unused"]]);
});

test("a deleted topic is said to come back empty, and one made since the diff is not taken over", async () => {
  const made = await run().create("Topic", topic);
  await (await site.deployment.iggy()).deleteTopic(source);
  const up = run();
  expect((await up.plan(made, topic)).action).toBe("update");
  expect(up.said()).toMatchObject([{ code: "resource/drifted", message: expect.stringContaining("will be empty") }]);
  await run().create("Topic", topic);
  await expect(up.update(made, topic)).rejects.toThrow("resource/already-exists");
});

test("drift in an input that is not known yet promises no value", async () => {
  const made = await run().create("Topic", topic);
  await (await site.deployment.iggy()).setPartitions(source, 5);
  const previewing = run();
  await previewing.plan(made, { ...topic, partitions: UNKNOWN });
  expect(previewing.said().map(({ message }) => message)).toContain(
    "partitions was changed outside this stack, to 5. Up makes it a value that is not known yet.",
  );
});

test("after a refresh, the same run's plan still sees what has drifted since", async () => {
  const made = await run().create("Topic", topic);
  const running = run();
  const refreshed = await running.refresh(made);
  expect((await running.diff(refreshed)).action).toBe("same");
  // The run's own delete tells it to read the topic again.
  await running.delete(made);
  expect((await running.plan(refreshed, topic)).action).toBe("update");
  expect(running.saidCodes()).toContain("resource/drifted");
});
