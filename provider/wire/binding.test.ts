import { admitted, mainTarget, sourceKey, targetsOf } from ".";
import { bound } from "./fixtures/declarations";

test("a slash in a name cannot make two sources share a key", () => {
  expect(sourceKey({ stream: "a/b", topic: "c" })).toBe("a%2Fb/c");
  expect(sourceKey({ stream: "a", topic: "b/c" })).toBe("a/b%2Fc");
});

test("the default projection is admitted, once", () => {
  expect(admitted(bound("t", "a", "b"))).toEqual(["a", "b"]);
  expect(admitted({ ...bound("t"), default_projection: "d" })).toEqual(["d"]);
});

test("every dialect's binding has targets", () => {
  const bare = { ...bound("orders"), targets: [] };
  expect(targetsOf(bare)).toEqual([mainTarget("embedded", "orders")]);
  expect(targetsOf({ ...bare, index: "rows", backend: { resource_id: "R", generation: 1 } })).toEqual([
    mainTarget("R", "rows"),
  ]);
});
