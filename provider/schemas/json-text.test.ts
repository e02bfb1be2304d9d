import fc from "fast-check";
import { parse, stringify } from "lossless-json";
import { refusal } from "./avro/fixtures/schemas";
import { canonicalJson, compactJson, MAX_SCHEMA_BYTES, parseSchemaText } from "./json-text";

const canonical = (text: string) => canonicalJson(parseSchemaText(text));
const refused = (text: string) => refusal(() => parseSchemaText(text)).message;

test("layout, a BOM, key order and the spelling of numbers and strings do not show in the canonical form", () => {
  expect(canonical('\uFEFF{\r\n "b": [1.0, 1e2, -0, 0.50],\r\n "a": "\\u0041"}')).toBe('{"a":"A","b":[1,1e2,0,5e-1]}');
  expect(canonicalJson({ b: [1, 100n, 0, 0.5], a: "A" })).toBe('{"a":"A","b":[1,1e2,0,5e-1]}');
});

test.each([4, 12])("an object of %i keys has them in the order of their code units, escaped as JSON does", (size) => {
  const keys = ["", '"', "10", "9", "A", "\\", "a", "a\n", "b", "é", "\ud800", "\uffff"].slice(0, size);
  const members = keys.map((key) => `${JSON.stringify(key)}:${JSON.stringify(key)}`);
  expect(canonical(`{${members.toReversed().join()}}`)).toBe(`{${members.join()}}`);
});

test.each([0, 1, 100, 101, 200, 250])("a list of %i items keeps each, in order", (length) => {
  const text = JSON.stringify(Array.from({ length }, (_, at) => `i${at}`));
  expect(canonical(text)).toBe(text);
});

test("numbers that a double cannot tell apart stay distinct", () => {
  expect(canonical("9007199254740993")).not.toBe(canonical("9007199254740992"));
  expect(canonical("1e400")).not.toBe(canonical("1e401"));
});

test("the compact form keeps keys and numbers as written, whatever a key is called", () => {
  const text = '{"z":1.0,"__proto__":{"isLosslessNumber":true},"toJSON":9223372036854775807}';
  expect(compactJson(parseSchemaText(text.replaceAll(",", ",\n ")))).toBe(text);
  expect(canonical(text)).toContain('"__proto__":{"isLosslessNumber":true}');
});

test("a syntax error gives its line and column", () => {
  expect(refused('{\r\n  "a": 1,\r\n}')).toContain("line 3, column 1");
  expect(refused('{\n  "a": 1,\n  "a": 2}')).toMatch(/line 3.*Duplicate key 'a'/);
  expect(refused(" \n")).toContain("is empty");
});

test("64 levels and 1 MiB are taken, and no more", () => {
  const nested = (levels: number) => "[".repeat(levels) + "]".repeat(levels);
  const sized = (bytes: number) => JSON.stringify("é".repeat((bytes - 2) / 2));
  expect(canonical(nested(64))).toBe(nested(64));
  expect(refused(nested(65))).toMatch(/^schema\/too-large.*column 65/);
  expect(refused(nested(400_000))).toMatch(/^schema\/too-large/);
  expect(parseSchemaText(sized(MAX_SCHEMA_BYTES))).toHaveLength(MAX_SCHEMA_BYTES / 2 - 1);
  expect(refused(sized(MAX_SCHEMA_BYTES + 2))).toMatch(/^schema\/too-large/);
});

test("brackets inside strings are not nesting", () => {
  const text = `\\"${"[".repeat(100)}`;
  expect(parseSchemaText(JSON.stringify([text]))).toEqual([text]);
});

test("every text gives what lossless-json gives, also where the native parser is used", () => {
  const numbers = fc.constantFrom("0", "-0", "7", "1.0", "0.1", "1e2", "1e+21", "9007199254740993", "01", "-");
  const strings = fc.constantFrom("a", "1", "__proto__", ':["\\').map((text) => JSON.stringify(text));
  const { value } = fc.letrec<{ value: string }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(numbers, strings, fc.constant("null")),
      fc.array(tie("value"), { maxLength: 3 }).map((items) => `[${items.join(", ")}]`),
      fc
        .array(fc.tuple(strings, tie("value")), { maxLength: 3 })
        .map((all) => `{${all.map((pair) => pair.join(":")).join()}}`),
    ),
  }));
  const outcome = (read: () => unknown) => {
    try {
      return stringify(read());
    } catch {
      return "refused";
    }
  };
  fc.assert(
    fc.property(value, (text) => {
      expect(outcome(() => parseSchemaText(text))).toBe(outcome(() => parse(text)));
    }),
    { seed: 4, numRuns: 1000 },
  );
});
