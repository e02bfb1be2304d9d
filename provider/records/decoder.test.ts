import { encode as msgpack, ExtData } from "@msgpack/msgpack";
import { ObjectId, serialize as bson } from "bson";
import { encode as cbor } from "cborg";
import fc from "fast-check";
import protobuf from "protobufjs";
import descriptor from "protobufjs/ext/descriptor";
import type { SchemaEntry } from "../wire";
import { createDecoder } from "./decoder";
import { codec, schemaId, text } from "./fixtures/declarations";

const BIG = 2n ** 63n - 1n;
const [JSON_SCHEMA, AVRO, PROTOBUF, DROPPED, BROKEN, NEWER, RECURSIVE] = [1, 2, 3, 4, 5, 6, 7];

const avro = '{"type":"record","name":"Order","fields":[{"name":"id","type":"string"},{"name":"n","type":"long"}]}';
const field = { name: "id", number: 1, type: 9, label: 1, jsonName: "id" };
const file = { name: "order.proto", syntax: "proto3", messageType: [{ name: "Order", field: [field] }] };
const sources = new Map<number, SchemaEntry["schema"]["source"]>([
  [JSON_SCHEMA, { kind: "json_schema", schema: '{"required":["id"],"properties":{"id":{"type":"string"}}}' }],
  [AVRO, { kind: "avro", schema: avro }],
  [
    PROTOBUF,
    {
      kind: "protobuf",
      message_type: "Order",
      descriptor_set: descriptor.FileDescriptorSet.encode({ file: [file] }).finish(),
    },
  ],
  [DROPPED, { kind: "avro", schema: avro }],
  [BROKEN, { kind: "avro", schema: "{" }],
  [NEWER, { kind: "unknown", raw: { kind: "capnp" } }],
  [RECURSIVE, { kind: "json_schema", schema: '{"type":"array","items":{"$ref":"#"}}' }],
]);
const lookup = async (id: number) =>
  sources.has(id) ? { schema: { id, source: sources.get(id)! }, dropped: id === DROPPED } : undefined;
const { decode } = createDecoder(lookup);

const order = { id: "o-1", big: BIG, small: 7n, tags: ["a"], note: null };
const SELF_DESCRIBING = [
  [
    "json",
    1,
    (value) =>
      Buffer.from(JSON.stringify(value, (_, v) => (typeof v === "bigint" ? `#${v}` : v)).replace(/"#(\d+)"/g, "$1")),
  ],
  ["msgpack", 2, (value) => msgpack(value, { useBigInt64: true })],
  ["cbor", 3, (value) => cbor(value)],
  ["bson", 4, (value) => bson(value)],
] as [string, number, (value: any) => Uint8Array][];
// "o-1", then 2^63 - 1 as a zigzag varint.
const AVRO_ORDER = Buffer.from("066f2d31feffffffffffffffff01", "hex");
const PROTOBUF_ORDER = protobuf.Writer.create().uint32(10).string("o-1").finish();

describe.each(SELF_DESCRIBING)("%s", (name, code, encode) => {
  test("decodes by the projection's codec or the record's stamp, with 64 bits exact", async () => {
    const expected = { kind: "record", record: { ...order, small: 7 } };
    expect(await decode(encode(order), [], name)).toEqual(expected);
    expect(await decode(encode(order), [codec(code)], "any")).toEqual(expected);
  });

  test("is validated by the JSON Schema that it stamps", async () => {
    const headers = [codec(code), schemaId(JSON_SCHEMA)];
    expect(await decode(encode({ id: "o-1" }), headers, "any")).toMatchObject({ kind: "record" });
    expect(await decode(encode({ id: 1 }), headers, "any")).toMatchObject({
      reason: "schema_mismatch",
      detail: expect.stringContaining('"/id"'),
    });
  });

  test("is rejected when it is cut short", async () => {
    expect(await decode(encode(order).subarray(0, 9), [], name)).toMatchObject({ reason: "malformed" });
  });

  test("is a mismatch when it stamps an Avro schema", async () => {
    expect(await decode(encode(order), [schemaId(AVRO)], name)).toMatchObject({ reason: "schema_mismatch" });
  });
});

test("Avro and Protobuf decode with the stamped schema, also when no codec is named", async () => {
  for (const contentType of ["avro", "any"]) {
    expect((await decode(AVRO_ORDER, [schemaId(AVRO)], contentType)).record).toEqual({ id: "o-1", n: BIG });
  }
  for (const contentType of ["protobuf", "any"]) {
    expect((await decode(PROTOBUF_ORDER, [schemaId(PROTOBUF)], contentType)).record).toEqual({ id: "o-1" });
  }
});

test("a dropped schema still decodes", async () => {
  expect((await decode(AVRO_ORDER, [schemaId(DROPPED)], "avro")).record).toEqual({ id: "o-1", n: BIG });
});

test.each([
  ["no schema id", [], "unknown_schema", /needs the header agdx.sid/],
  ["an unregistered id", [schemaId(99)], "unknown_schema", /99 is not registered/],
  ["an id that is text", [text("agdx.sid", "2")], "unknown_schema", /not a schema id/],
  ["a schema that does not compile", [schemaId(BROKEN)], "unknown_schema", /does not compile/],
  ["a newer server's schema", [schemaId(NEWER)], "unknown_schema", /newer server/],
  ["a Protobuf schema", [schemaId(PROTOBUF)], "schema_mismatch", /is Protobuf/],
  ["a JSON Schema", [schemaId(JSON_SCHEMA)], "schema_mismatch", /is JSON Schema/],
])("an Avro record with %s is rejected", async (_, headers, reason, detail) => {
  expect(await decode(AVRO_ORDER, headers, "avro")).toEqual({
    kind: "rejected",
    reason,
    detail: expect.stringMatching(detail),
  });
});

test("a projection's own codec wins over the stamp", async () => {
  expect(await decode(cbor(order), [codec(3)], "json")).toMatchObject({ reason: "malformed" });
});

test("without a stamp, any tries JSON and otherwise takes the payload as opaque", async () => {
  expect((await decode(Buffer.from('\uFEFF{"a":1}'), [], "any")).record).toEqual({ a: 1 });
  expect(await decode(Buffer.from("plain text"), [], "any")).toEqual({ kind: "opaque" });
});

test.each([0, 7, 8, 200])("a payload stamped with the codec %d is opaque", async (code) => {
  expect(await decode(Buffer.from("{}"), [codec(code)], "any")).toEqual({ kind: "opaque" });
});

test("JSON that is not UTF-8 is rejected", async () => {
  expect(await decode(Buffer.from('"\xe9"', "latin1"), [], "json")).toMatchObject({ reason: "malformed" });
});

test("values that JSON lacks get a JSON form", async () => {
  const packed = msgpack({
    bytes: Uint8Array.of(1, 2),
    nan: NaN,
    at: new Date(0),
    ext: new ExtData(5, Uint8Array.of(9)),
  });
  expect((await decode(packed, [], "msgpack")).record).toEqual({
    bytes: [1, 2],
    nan: null,
    at: "1970-01-01T00:00:00.000Z",
    ext: { type: 5, data: [9] },
  });
  const id = "0123456789abcdef01234567";
  expect((await decode(bson({ _id: new ObjectId(id), at: new Date(5) }), [], "bson")).record).toEqual({
    _id: { $oid: id },
    at: { $date: { $numberLong: "5" } },
  });
});

test("a BSON document that looks like a reference keeps its keys", async () => {
  const reference = { $ref: "orders", $id: 1, note: "n" };
  expect((await decode(bson({ reference }), [], "bson")).record).toEqual({ reference });
});

test("a record that nests without end is rejected", async () => {
  const deep = Buffer.from("[".repeat(100_000) + "]".repeat(100_000));
  expect(await decode(deep, [schemaId(RECURSIVE)], "json")).toMatchObject({ kind: "rejected" });
  expect(await decode(Buffer.concat([Buffer.alloc(100_000, 0x91), Buffer.of(1)]), [], "msgpack")).toMatchObject({
    reason: "malformed",
  });
});

test("a schema is looked up until it is found, and then no more", async () => {
  const find = jest.fn(lookup).mockResolvedValueOnce(undefined);
  const decoder = createDecoder(find);
  const kinds = [];
  for (let round = 0; round < 3; round++) kinds.push((await decoder.decode(AVRO_ORDER, [schemaId(AVRO)], "avro")).kind);
  expect(kinds).toEqual(["rejected", "record", "record"]);
  expect(find).toHaveBeenCalledTimes(2);
});

test("a lookup that fails is not blamed on the record", async () => {
  const decoder = createDecoder(() => Promise.reject(new Error("down")));
  await expect(decoder.decode(AVRO_ORDER, [schemaId(AVRO)], "avro")).rejects.toThrow("down");
});

test("no bytes make a decoder throw", async () => {
  const stamps = fc.constantFrom(
    [codec(1)],
    [codec(2)],
    [codec(3)],
    [codec(4)],
    [schemaId(AVRO)],
    [schemaId(PROTOBUF)],
  );
  await fc.assert(
    fc.asyncProperty(fc.uint8Array({ maxLength: 24 }), stamps, async (payload, headers) => {
      expect(["record", "rejected"]).toContain((await decode(payload, headers, "any")).kind);
    }),
    { seed: 8, numRuns: 600 },
  );
});
