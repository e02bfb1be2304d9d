import {
  bindingFromJson,
  bindingToJson,
  keepUnknown,
  projectionFromJson,
  projectionToJson,
  sameBinding,
  sameProjection,
  sameSource,
  schemaEntryFromJson,
} from ".";
import { bound, rows } from "./fixtures/declarations";

const source = { stream: "shop", topic: "orders" };

test("what the wire leaves out is read as the crate's defaults", () => {
  expect(bindingFromJson({ source, targets: [{ backend: "b", table: "t" }], retention: null })).toStrictEqual({
    source,
    allowed_projections: [],
    default_projection: null,
    targets: [{ backend: "b", table: "t", role: "read_write", delivery: "effectively_once", required: false }],
  });
  const bare = projectionFromJson({ id: "p", name: "", version: 1, content_type: "any", extraction: { fields: [] } });
  expect([bare.extraction.inline_payload, bare.inline_payload_default]).toEqual([false, false]);
});

test("a kind from a newer server is kept as it came", () => {
  const raw = { kind: "thrift", idl: "struct A {}" };
  expect(schemaEntryFromJson({ schema: { id: 1, source: raw } }).schema.source).toEqual({ kind: "unknown", raw });
});

test("an unknown key named __proto__ stays a key", () => {
  const text = JSON.stringify(bindingToJson(bound("t", "p"))).replace(/}$/, ',"__proto__":{"notify":true}}');
  const binding = bindingFromJson(JSON.parse(text));
  expect(binding.notify).toBeUndefined();
  expect(JSON.stringify(bindingToJson(keepUnknown(binding, bound("t", "p"))))).toBe(text);
});

test("projections are equal over known fields, with defaults filled", () => {
  const order = rows("p", "a", "b");
  expect(sameProjection(order, { ...order, kind: 0, history: {} } as any)).toBe(true);
  for (const other of [
    rows("p", "b", "a"),
    rows("p", "a"),
    { ...order, kind: 2 },
    { ...order, inline_payload_default: false },
  ]) {
    expect(sameProjection(order, other)).toBe(false);
  }
});

test("bindings are equal across spellings and dialects, and differ in whatever changes their meaning", () => {
  const binding = { ...bound("orders", "a", "b"), retention: { kind: "max_rows", rows: 5 } } as const;
  const indexed = { ...binding, targets: undefined, index: "orders" };
  expect(sameBinding(binding, { ...binding, notify: false, allowed_projections: ["b", "a"] })).toBe(true);
  expect(sameBinding(binding, { ...indexed, retention: { kind: "max_rows", rows: 5n } })).toBe(true);
  const on = (generation: number) => ({ ...indexed, backend: { resource_id: "0".repeat(26), generation } });
  expect(sameBinding(on(1), on(2))).toBe(false);
  const edits = [{ index: "other" }, { notify: true }, { default_projection: null }, { retention: undefined }, on(1)];
  for (const edit of edits) expect(sameBinding(indexed, { ...indexed, ...edit })).toBe(false);
});

test("schema sources are equal only when spelled alike", () => {
  const proto = (descriptor_set: Uint8Array) => ({ kind: "protobuf", descriptor_set, message_type: "M" }) as const;
  expect(sameSource(proto(Buffer.of(1, 2)), proto(Uint8Array.of(1, 2)))).toBe(true);
  expect(sameSource(proto(Buffer.of(1, 2)), proto(Buffer.of(1, 3)))).toBe(false);
  expect(sameSource({ kind: "avro", schema: "{}" }, { kind: "avro", schema: "{ }" })).toBe(false);
  expect(sameSource({ kind: "avro", schema: "{}" }, { kind: "json_schema", schema: "{}" })).toBe(false);
});

test("an update keeps unknown keys at any depth, and no known one that was removed", () => {
  const fields = [
    { name: "a", pointer: "/old", field_type: "int", collation: "C" },
    { name: "gone", pointer: "/gone", collation: "D" },
  ];
  const live = projectionFromJson({ ...rows("p"), history: 3, extraction: { fields, vector_field: "/v", hint: 1 } });
  expect(projectionToJson(keepUnknown(live, rows("p", "b", "a")))).toEqual({
    ...rows("p"),
    history: 3,
    extraction: {
      fields: [
        { name: "b", pointer: "/b" },
        { name: "a", pointer: "/a", collation: "C" },
      ],
      inline_payload: true,
      hint: 1,
    },
  });
});

test("a retention's unknown keys go when its kind changes", () => {
  const live = bindingFromJson({
    ...bound("t", "p"),
    oversize: "skip",
    retention: { kind: "max_rows", rows: 1, slack: 9 },
  });
  const update = (retention: any) => keepUnknown(live, { ...bound("t", "p"), retention });
  expect(update({ kind: "max_rows", rows: 2 })).toMatchObject({ oversize: "skip", retention: { rows: 2, slack: 9 } });
  expect(update({ kind: "keep" }).retention).toEqual({ kind: "keep" });
});
