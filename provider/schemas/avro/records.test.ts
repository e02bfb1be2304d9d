import avsc from "avsc";
import fc from "fast-check";
import { avro, decimal, enumOf, fixed, logical, oneField, record, schemas } from "./fixtures/schemas";

const decode = (schema: unknown, bytes: Iterable<number>) => avro(schema).decode!(Uint8Array.from(bytes));
const UUID = "550e8400-e29b-41d4-a716-446655440000";

// The values are those that laser-sdk's decoding gives for the same bytes.
test.each([
  ["long", [254, 255, 255, 255, 255, 255, 255, 255, 255, 1], 2n ** 63n - 1n],
  ["long", [255, 255, 255, 255, 255, 255, 255, 255, 255, 1], -(2n ** 63n)],
  ["float", [205, 204, 204, 61], 0.10000000149011612],
  ["float", [0, 0, 192, 127], null],
  ["bytes", [2, 1], [1]],
  ["int", [2, 9], 1],
  [logical("long", "timestamp-micros"), [2], 1],
  [logical("string", "uuid"), [72, ...Buffer.from(UUID.toUpperCase())], UUID],
  [fixed(16, { logicalType: "uuid" }), Buffer.from(UUID.replaceAll("-", ""), "hex"), UUID],
  [logical("bytes", "big-decimal"), [6, 2, 251, 6], "-0.005"],
  [logical("bytes", "big-decimal"), [6, 2, 5, 3], "500"],
  [oneField(["null", enumOf(["A"])]), [2, 0], { a: "A" }],
  [oneField(["null", decimal(4)]), [0], { a: null }],
  [{ type: "map", values: "int" }, [1, 6, 2, 65, 2, 0], { A: 1 }],
])("%j decodes as in LaserData (%#)", (schema, bytes, expected) => {
  expect(decode(schema, bytes)).toEqual(expected);
  if (expected !== null) expect(avro(schema).validate(expected)).toEqual([]);
});

test("every long is exact, and a bigint only past 2^53", () => {
  fc.assert(
    fc.property(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(0n, 63n), (wide, shift) => {
      const value = wide >> shift;
      const bytes: number[] = [];
      let rest = (value << 1n) ^ (value >> 63n);
      for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
      expect(decode("long", [...bytes, Number(rest)])).toBe(
        Number.isSafeInteger(Number(value)) ? Number(value) : value,
      );
    }),
    { seed: 4, numRuns: 500 },
  );
});

test("__proto__ is a key like any other", () => {
  const value = decode({ type: "map", values: "int" }, [2, 18, ...Buffer.from("__proto__"), 2, 0]);
  expect(Object.entries(value as object)).toEqual([["__proto__", 1]]);
});

test.each([
  ["string", [6, 65], "ends before"],
  ["string", [1], "negative"],
  ["string", [2, 255], "not valid"],
  ["int", [128, 128, 128, 128, 32], "does not fit an int"],
  ["long", Array(11).fill(128), "longer than 64 bits"],
  ["boolean", [2], "has the value 2"],
  [["null", "int"], [4], "no alternative number 2"],
  [{ type: "array", items: "null" }, [254, 255, 255, 255, 15], "more than the payload holds"],
  [decimal(4), [2, 1], "cannot turn a decimal value into JSON"],
])("a payload that is no %j is refused (%#)", (schema, bytes, expected) => {
  expect(() => decode(schema, bytes)).toThrow(expected);
});

/** A value in avsc's form, and the same as LaserData decodes it. */
function valueOf(type: any, next: () => number): [unknown, unknown] {
  const both = (keys: string[], types: (key: string) => any): [unknown, unknown] => {
    const pairs = keys.map((key) => [key, valueOf(types(key), next)] as const);
    return [0, 1].map((side) => Object.fromEntries(pairs.map(([key, pair]) => [key, pair[side]]))) as [
      unknown,
      unknown,
    ];
  };
  const some = () => ["k", "é/~"].slice(next() % 3);
  if (type.types) {
    const branch = type.types[next() % type.types.length];
    const [written, decoded] = valueOf(branch, next);
    return [written === null ? null : { [branch.branchName]: written }, decoded];
  }
  if (type.fields)
    return both(
      type.fields.map((field: any) => field.name),
      (key) => type.field(key).type,
    );
  if (type.valuesType) return both(some(), () => type.valuesType);
  if (type.itemsType)
    return both(some(), () => type.itemsType).map((side: any) => Object.values(side)) as [unknown, unknown];
  if (type.typeName === "bytes" || type.typeName === "fixed") {
    const bytes = Array.from({ length: type.size ?? 2 }, () => next() % 256);
    return [Buffer.from(bytes), bytes];
  }
  const leaves = { null: null, boolean: next() % 2 === 0, string: `é${next()}`, enum: type.symbols?.at(-1) };
  const leaf = type.typeName in leaves ? leaves[type.typeName] : next() - 5000;
  return [leaf, leaf];
}

test("whatever avsc encodes decodes to the same record, which validates as a sample", () => {
  fc.assert(
    fc.property(schemas, fc.infiniteStream(fc.nat(9999)), (schema, numbers) => {
      const type = avsc.Type.forSchema(schema, { wrapUnions: true });
      const [written, expected] = valueOf(type, () => numbers.next().value);
      expect(decode(schema, type.toBuffer(written))).toEqual(expected);
      expect(avro(schema).validate(expected as never)).toEqual([]);
    }),
    { seed: 4, numRuns: 100 },
  );
});

test.each([
  [oneField("int"), {}, "/a is missing, and has no default"],
  [oneField("int"), { a: 2 ** 31 }, "/a must be int, not 2147483648"],
  [oneField("long"), { a: "1" }, '/a must be long, not "1"'],
  [oneField("int", { default: 0 }), { A: 1 }, "/A is not a field of R (did you mean a?)"],
  [oneField(["null", "string"]), { a: { string: "x" } }, "/a must be null or string, not an object"],
  [oneField(["null", record({ b: "int" }, "S")]), { a: { b: 1.5 } }, "/a/b must be int, not 1.5"],
  [oneField(enumOf(["A", "B"])), { a: "C" }, '/a must be one of A, B, not "C"'],
  [oneField(fixed(2)), { a: [1] }, "/a must be fixed F[2] as an array of numbers from 0 to 255, not an array"],
  [{ type: "map", values: { type: "array", items: "int" } }, { "x/y": [1, true] }, "/x~1y/1 must be int, not true"],
  [record({ constructor: "int" }), {}, "/constructor is missing, and has no default"],
])("a wrong sample is told why (%#)", (schema, sample, expected) => {
  const problems = avro(schema).validate(sample as never);
  expect(problems.map(({ path, message }) => `${path} ${message}`)).toEqual([expected]);
});

test("nested unions of look-alike records are checked without trying every combination", () => {
  const schema = record({ next: ["null", "R", record({ next: ["null", "R", "S"] }, "S")] });
  const sample = Array.from({ length: 60 }).reduce((next) => ({ next }), 1);
  expect(avro(schema).validate(sample as never)).toHaveLength(1);
});
