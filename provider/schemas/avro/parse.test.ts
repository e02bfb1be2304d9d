import { avro, avroText, decimal, enumOf, fixed, logical, oneField, record, refusal } from "./fixtures/schemas";

const longDefault = (digits: string) => JSON.stringify(oneField("long", { default: 0 })).replace(":0", `:${digits}`);

// Each verdict was read from apache-avro 0.22, unless the test says that LaserData could not use the schema.
test.each([
  ["a union default that fits a later branch", oneField(["null", "int"], { default: 1 })],
  ["a special float as a default", oneField("double", { default: "NaN" })],
  ["a decimal's default", oneField(decimal(4, 2), { default: "\0" })],
  ["a fixed default of another length", oneField(fixed(2), { default: "abc" })],
  ["an empty list as the default of a recursive array", oneField({ type: "array", items: "R" }, { default: [] })],
  ["an unknown logical type", logical("int", "colour")],
  ["a logical type on the wrong base", logical("string", "date")],
  ["an empty union", []],
  ["a type wrapped twice", { type: { type: "int" } }],
  ["a null namespace", { ...record({}), namespace: null }],
  ["a record named after a primitive", record({}, "int")],
  ["fields named like the members of every object", record({ ["__proto__"]: "int", constructor: "int" })],
])("%s is accepted", (_, schema) => {
  expect(avro(schema).fingerprint).toMatch(/^[0-9a-f]{64}$/);
});

test("a long's default is held to 64 bits exactly", () => {
  expect(avroText(longDefault("9223372036854775807")).source).toEqual({
    kind: "avro",
    schema: longDefault("9223372036854775807"),
  });
  expect(refusal(() => avroText(longDefault("9223372036854775808"))).message).toContain("does not fit its type, long");
});

test.each([
  [{ type: "record", fields: [] }, "its top: the record has no name"],
  [{ type: "error", name: "E", fields: [] }, 'Use "record"'],
  [oneField("strng"), 'at /fields/0/type: "strng" is not a known type. Remedy: Did you mean "string"?'],
  [oneField("integer"), 'Did you mean "long"?'],
  [oneField("timestamp-millis"), '"logicalType": "timestamp-millis"'],
  [oneField("array", { items: "int" }), "an object of its own"],
  [oneField([null, "int"]), 'Write "null" in quotes'],
  [oneField("int", { default: null }), 'a union with "null"'],
  [oneField("int", { default: 2 ** 31 }), "at /fields/0/default"],
  [oneField("int", { default: 1.5 }), "does not fit"],
  [oneField(logical("string", "uuid"), { default: "" }), "does not fit"],
  [oneField(enumOf(["A"]), { default: "B" }), "does not fit"],
  [oneField("R", { default: {} }), "does not fit"],
  [oneField(record({ b: "int" }, "S"), { default: {} }), "does not fit"],
  [enumOf(["A"], { default: "B" }), "is not a symbol"],
  [enumOf(["A", "A"]), "the symbol A twice"],
  [enumOf(["in-stock"]), "not a valid symbol"],
  [["long", logical("long", "timestamp-millis")], "has long twice"],
  [[["int"]], "a union holds a union"],
  [record({ "a-b": "int" }), "not a valid field name"],
  [{ ...record({}), namespace: "my-shop" }, '"my-shop.R" is not a valid name'],
  [record({}, ".a.R"), "not a valid name"],
  [{ ...record({}), fields: [...oneField("int").fields, ...oneField("long").fields] }, "two fields named a"],
  [{ ...record({}), logicalType: "date" }, "cannot be the logical type"],
  [fixed(-1), "the size of F is -1"],
  [{ type: "map" }, 'no "values"'],
  [{ ...record({ a: enumOf(["A"], { namespace: "x" }), b: "E" }), namespace: "y" }, 'Did you mean "x.E"?'],
])("%j is refused with its cause and place", (schema, expected) => {
  const error = refusal(() => avro(schema));
  expect(error.has("schema/invalid")).toBe(true);
  expect(error.message).toContain(expected);
});

test("what apache-avro parses and then cannot decode is refused", () => {
  expect(refusal(() => avro(record({ a: enumOf(["A"]), b: enumOf(["A"]) }))).message).toContain("defined twice");
  expect(refusal(() => avro(record({ a: enumOf(["A"], { aliases: ["X"] }), b: "X" }))).message).toContain('"X"');
});
