import fc from "fast-check";
import { admitted, mainTarget, MAX_SCHEMA_ID, Registry, type Command } from ".";
import { avro, bind, bound, enveloped, graph, register, rows, unbind } from "./fixtures/declarations";

function fold(...commands: Command[]) {
  const registry = new Registry();
  const outcomes = commands.map((command) => registry.apply(enveloped(command)));
  return { registry, outcomes, statuses: outcomes.map(({ status }) => status) };
}
const dropSchema = (id: number): Command => ({ type: "DropSchema", id });
const drop = (id: string): Command => ({ type: "DropProjection", id });
const orders = { stream: "shop", topic: "orders" };

test("an id keeps its first definition and labels", () => {
  const { registry, statuses } = fold(avro(7, '"long"', "first"), avro(7, '"int"'), avro(7, '"long"', "second"));
  expect(statuses).toEqual(["applied", "rejected", "unchanged"]);
  expect(registry.schema(7)?.schema).toMatchObject({ name: "first", source: { schema: '"long"' } });
});

test("a dropped id stays reserved, and only the same definition revives it", () => {
  const { registry, statuses } = fold(avro(1), dropSchema(1), dropSchema(1), dropSchema(9), avro(1, '"int"'));
  expect(statuses).toEqual(["applied", "applied", "unchanged", "unchanged", "rejected"]);
  expect([registry.schema(1)?.dropped, registry.schema(9), registry.nextSchemaId()]).toEqual([true, undefined, 2]);
  expect(registry.apply(enveloped(avro(1)))).toMatchObject({ before: { dropped: true }, after: { dropped: false } });
});

test("ids start at 1 and never run past 32 bits", () => {
  expect(fold().registry.nextSchemaId()).toBe(1);
  expect(fold(avro(5)).registry.nextSchemaId()).toBe(6);
  expect(fold(avro(1), avro(MAX_SCHEMA_ID)).registry.nextSchemaId()).toBe(2);
});

test("each scope has its own schema ids", () => {
  const { registry } = fold(avro(1));
  expect(registry.apply(enveloped(avro(1, '"int"'), { stream: "shop" })).status).toBe("applied");
  registry.apply(enveloped(dropSchema(1), { stream: "shop" }));
  expect([undefined, "shop", "other"].map((scope) => registry.schemas(scope).map((s) => s.dropped))).toEqual([
    [false],
    [true],
    [],
  ]);
});

test("registering again replaces a projection and keeps its bindings", () => {
  const { registry, outcomes } = fold(
    register(rows("p", "a")),
    bind(bound("orders", "p")),
    register(rows("p", "a")),
    register(rows("p", "b")),
  );
  expect(outcomes.slice(2)).toEqual([
    { status: "unchanged" },
    { status: "applied", before: rows("p", "a"), after: rows("p", "b") },
  ]);
  expect(registry.projection("p")).toEqual({ projection: rows("p", "b"), bindings: [bound("orders", "p")] });
});

test("rows and graphs each answer only to their own commands", () => {
  const { statuses } = fold(
    { type: "RegisterProjection", projection: graph("g") },
    { type: "RegisterGraph", projection: rows("p") },
    register(graph("g")),
    drop("g"),
    { type: "DropGraph", id: "g" },
  );
  expect(statuses).toEqual(["rejected", "rejected", "applied", "unchanged", "applied"]);
});

const main = mainTarget("embedded", "t");
test.each([
  [{ allowed_projections: ["p", "q"] }, '"q" is not registered'],
  [{ default_projection: "q" }, '"q" is not registered'],
  [{ targets: [main, main] }, "exactly one read_write"],
  [{ targets: [{ ...main, role: "write_only" }] }, "exactly one read_write"],
  [{ targets: [{ ...main, delivery: "at_most_once" }] }, "at_most_once"],
])("a binding with %j is rejected, and the old one stays", (edit: any, reason) => {
  const { registry, outcomes } = fold(
    register(rows("p")),
    bind(bound("orders", "p")),
    bind({ ...bound("orders", "p"), ...edit }),
  );
  expect(outcomes[2]).toEqual({ status: "rejected", reason: expect.stringContaining(reason) });
  expect(registry.binding(orders)).toEqual(bound("orders", "p"));
});

test("a binding hides when its projection is dropped, and shows when it is back", () => {
  const { registry } = fold(register(rows("p")), bind(bound("orders", "p")), drop("p"));
  expect([registry.binding(orders), registry.bindings()]).toEqual([undefined, []]);
  registry.apply(enveloped(register(rows("p"))));
  expect(registry.projection("p")?.bindings).toEqual([bound("orders", "p")]);
});

test("a hidden binding can be removed", () => {
  const { registry } = fold(
    register(rows("p")),
    bind(bound("orders", "p")),
    drop("p"),
    unbind("orders"),
    register(rows("p")),
  );
  expect(registry.bindings()).toEqual([]);
});

test("removing one projection leaves the others, and the last takes the binding", () => {
  const { registry } = fold(
    register(rows("p")),
    register(rows("q")),
    bind(bound("orders", "p", "q")),
    unbind("orders", "p"),
  );
  expect(registry.binding(orders)).toMatchObject({ allowed_projections: ["q"], default_projection: null });
  expect(registry.apply(enveloped(unbind("orders", "p")))).toEqual({ status: "unchanged" });
  expect(registry.apply(enveloped(unbind("orders", "q")))).toMatchObject({ status: "applied", after: undefined });
});

test("a retried operation applies once", () => {
  const { registry } = fold();
  const retried = enveloped(register(rows("p")), { stamp: { operation_id: 2n ** 100n } });
  for (const envelope of [retried, enveloped(drop("p")), retried]) registry.apply(envelope);
  expect(registry.projections()).toEqual([]);
});

test("foreign commands and later versions change nothing", () => {
  const { registry } = fold();
  expect(registry.apply(enveloped({ type: "Foreign", name: "AcceptGap", body: {} })).status).toBe("foreign");
  expect(registry.apply(enveloped(avro(1), { v: 2 })).status).toBe("rejected");
  expect(registry.schemas()).toEqual([]);
});

test("after any commands, a projection shows exactly the bindings that admit it", () => {
  const id = fc.constantFrom("p", "q", "r");
  const topic = fc.constantFrom("a", "b");
  const command = fc.oneof(
    id.map((name) => register(rows(name))),
    id.map(drop),
    fc.tuple(topic, fc.array(id, { maxLength: 2 })).map(([name, ids]) => bind(bound(name, ...ids))),
    fc.tuple(topic, fc.option(id)).map(([name, ref]) => unbind(name, ref)),
  );
  fc.assert(
    fc.property(fc.array(command, { minLength: 20, maxLength: 30 }), (commands) => {
      const registry = new Registry();
      return commands.every((next) => {
        registry.apply(enveloped(next));
        return registry.projections().every(({ projection, bindings }) => {
          const expected = registry.bindings().filter((binding) => admitted(binding).includes(projection.id));
          return bindings.length === expected.length && expected.every((binding) => bindings.includes(binding));
        });
      });
    }),
    { seed: 1 },
  );
});
