import { readFileSync } from "node:fs";
import { join } from "node:path";
import { format, loadProtobuf } from ".";
import { workspace } from "./fixtures/protos";

workspace();
const fixture = (name: string) => join(__dirname, "fixtures", name);
const schemas: Record<string, any> = {};

beforeAll(async () => {
  for (const [name, messageType] of Object.entries({ kinds: "kinds.Kinds", legacy: "legacy.Legacy" })) {
    schemas[name] = format.compile(await loadProtobuf({ file: fixture(`${name}.proto`), messageType }));
  }
});

// What prost-reflect 0.16.5 gives for each payload, called as the laser-sdk crate calls it.
const recorded: any[] = JSON.parse(readFileSync(fixture("decoded.json"), "utf8"));

describe("decoding", () => {
  test.each(recorded.filter(({ refused }) => !refused))(
    "reads $name as LaserData does",
    ({ schema, payload, record }) => {
      expect(Object.entries(schemas[schema].decode(Buffer.from(payload, "hex"))).sort()).toEqual(
        Object.entries(record).sort(),
      );
    },
  );

  test.each(recorded.filter(({ refused }) => refused))("refuses $name as LaserData does", ({ schema, payload }) => {
    expect(() => schemas[schema].decode(Buffer.from(payload, "hex"))).toThrow(/^The payload is not a /);
  });

  test("refuses endless nesting", () => {
    expect(() => schemas.kinds.decode(Buffer.alloc(200_000, "f307", "hex"))).toThrow(/deeper than 100 levels/);
  });
});

describe("a sample", () => {
  test("that is a decoded record is valid", () => {
    const records = recorded.filter(({ schema, record }) => schema === "kinds" && record);
    expect(records.flatMap(({ record }) => schemas.kinds.validate(record))).toEqual([]);
  });

  test("may give a 64-bit integer as a number, and an unset field as null", () => {
    expect(schemas.kinds.validate({ bigInt: 42, unsigned: 2n ** 64n - 1n, inner: null, word: "a" })).toEqual([]);
  });

  test.each([
    [[], "", "expected an object (kinds.Kinds), got an array"],
    [{ small_int: 1 }, "/small_int", "a decoded record calls it smallInt"],
    [{ text: "a" }, "/text", "a decoded record calls it label"],
    [{ ration: 1 }, "/ration", "did you mean ratio?"],
    [{ smallInt: 2 ** 31 }, "/smallInt", "-2147483648 to 2147483647"],
    [{ smallInt: 1.5 }, "/smallInt", "got 1.5"],
    [{ unsigned: "-1" }, "/unsigned", "(uint64)"],
    [{ ratio: 1e39 }, "/ratio", "a float"],
    [{ blob: "not base64!" }, "/blob", "base64"],
    [{ status: "PAYD" }, "/status", "such as PAID"],
    [{ embedding: [1, "x"] }, "/embedding/1", "a float"],
    [{ children: { one: {} } }, "/children/one", "a key that is an integer"],
    [{ children: { 1: { flag: 1 } } }, "/children/1/flag", "true or false"],
    [{ word: "a", inner: {} }, "/inner", "both set, in the oneof choice"],
    [{ at: "yesterday" }, "/at", "a timestamp"],
    [{ detail: { "@type": "x/kinds.Other" } }, "/detail/@type", "type URL"],
    [{ detail: { "@type": "x/kinds.Note", body: 1 } }, "/detail/body", "a string"],
  ])("%j fails at %j", (sample, path, message) => {
    expect(schemas.kinds.validate(sample)).toEqual([{ path, message: expect.stringContaining(message) }]);
  });

  test("needs the required fields", () => {
    expect(schemas.legacy.validate({})).toEqual([{ path: "/id", message: "the required field id is missing" }]);
  });
});

describe("the shape", () => {
  const step = (shape: any, key: string) =>
    shape.kind === "array" ? shape.item(Number(key)) : (shape.fields().get(key) ?? shape.entry?.(key));
  const at = (path: string) => path.split("/").reduce(step, schemas.kinds.shape());

  test.each(
    Object.entries({
      smallInt: "integer",
      small_int: undefined,
      bigInt: "string",
      label: "string",
      status: "string",
      flag: "boolean",
      "embedding/0": "number",
      "totals/anything": "string",
      "children/1/inner/exact": "number",
      at: "string",
      wrapped: "string",
      score: "number",
      "extra/anything": "any",
      "detail/@type": "string",
      "detail/body": "any",
      "nothing/x": undefined,
    }),
  )("has at %s: %s", (path, kind) => expect(at(path)?.kind).toBe(kind));

  test("is one object for a message that reaches itself", () => {
    expect(at("inner/inner")).toBe(schemas.kinds.shape());
  });
});
