import { z } from "zod";
import { closed, compile, integer, number, open, order, string, variant } from "./fixtures/schemas";
import { format } from "./index";

const compare = (before, after, direction = "backward") => format.compare(compile(before), compile(after), direction);
const summary = ({ findings }) => findings.map(({ code, path }) => `${code.replace("schema/", "")} ${path}`.trim());

const tree = (value) => ({
  $ref: "#/$defs/n",
  $defs: { n: closed({ value, kids: { type: "array", items: { $ref: "#/$defs/n" } } }) },
});
const [placed, shipped] = [variant("placed", { cents: integer }), variant("shipped", { carrier: string })];
const awkward = {
  code: { type: "string", pattern: "^(?=.*\\d)[A-Z]{2}\\d{4}$", not: { const: "AA0000" } },
  tags: { type: "array", contains: { const: "x" }, uniqueItems: true },
};
const rules = (extra) => ({
  ...closed({ ...awkward, ...extra }, ["code"]),
  allOf: Array.from({ length: 20 }, (_, at) => ({
    if: { properties: { code: { const: `AB000${at}` } } },
    then: { required: ["tags"] },
  })),
});
const composed = (extra) => ({
  allOf: [open({ a: string, ...extra })],
  oneOf: [open({ t: { const: 1 }, x: string }, ["t"]), open({ t: { const: 2 } }, ["t"])],
  unevaluatedProperties: false,
});

describe("a compatible edit", () => {
  it.each([
    ["adds an optional property to a closed object", closed({ a: string }), closed({ a: string, b: string }, ["a"])],
    ["widens a type inside recursion", tree(integer), tree(number)],
    ["makes a property nullable", closed({ a: string }), closed({ a: { anyOf: [string, { type: "null" }] } })],
    ["adds a variant", order(placed), order(shipped, placed)],
    ["spells a bound on integers another way", { ...integer, exclusiveMinimum: 0 }, { ...integer, minimum: 1 }],
    ["divides a decimal step", { multipleOf: 0.07 }, { multipleOf: 0.01 }],
    [
      "leaves patterns, not, contains and many conditions alone",
      rules({ n: integer }),
      rules({ n: number, m: string }),
    ],
    ["adds a property beside unevaluatedProperties", composed({}), composed({ b: string })],
    [
      "adds a pattern to a closed map",
      { patternProperties: { "^a": string }, additionalProperties: false },
      { patternProperties: { "^a": string, "^b": integer }, additionalProperties: false },
    ],
  ])("%s", (_, before, after) => {
    expect(compare(before, after)).toEqual({ verdict: "compatible", findings: [] });
  });
});

describe("a breaking edit has a witness when it", () => {
  it.each([
    [
      "does three things",
      closed({ a: string, b: string }),
      closed({ a: integer, c: string }),
      ["field-added /c", "type-changed /a", "field-removed /b"],
    ],
    ["narrows a type inside recursion", tree(number), tree(integer), ["type-changed /value"]],
    ["removes a variant", order(placed, shipped), order(placed), ["variant-refused /kind"]],
    [
      "retypes inside a variant",
      order(placed, shipped),
      order(variant("placed", { cents: string }), shipped),
      ["type-changed /kind/cents"],
    ],
    ["drops an enum value", { items: { enum: ["a", "b"] } }, { items: { enum: ["a"] } }, ["value-refused /*"]],
    [
      "lowers a 64-bit bound by one",
      { ...integer, maximum: 2n ** 63n - 1n },
      { ...integer, maximum: 2n ** 63n - 2n },
      ["constraint-narrowed"],
    ],
    [
      "narrows a pattern",
      { ...string, pattern: "^[a-z]+$" },
      { ...string, pattern: "^[a-z]{2,}$" },
      ["constraint-narrowed"],
    ],
    ["closes an object", open({ a: string }), closed({ a: string }, []), ["constraint-narrowed /*"]],
    ["makes a oneOf overlap", { oneOf: [integer, string] }, { oneOf: [integer, number, string] }, ["variant-refused"]],
    ["retypes beside many conditions", rules({ n: number }), rules({ n: integer }), ["type-changed /n"]],
    [
      "retypes __proto__",
      '{"properties":{"__proto__":{"type":"string"}}}',
      '{"properties":{"__proto__":{"type":"null"}}}',
      ["type-changed /__proto__"],
    ],
  ])("%s", (_, before, after, expected) => {
    const result = compare(before, after);
    expect([result.verdict, summary(result)]).toEqual(["breaking", expected]);
    for (const { witness, message } of result.findings) expect(message).toContain(`such as ${witness}`);
  });
});

it("only warns of an optional property added to an open object, and says why", () => {
  const { verdict, findings } = compare(open({ a: string }), open({ a: string, note: string }));
  expect(verdict).toBe("breaking");
  expect(findings).toMatchObject([
    { code: "schema/open-object-narrowed", severity: "warning", path: "/note", witness: '{"note":0}' },
  ]);
  expect(findings[0].message).toContain("An open object takes any value");
});

it("fails a required property added to an open object, once", () => {
  expect(summary(compare(open({}), open({ note: string }, ["note"])))).toEqual(["field-added /note"]);
});

it("words a forward finding as the edit that was made", () => {
  expect(compare(closed({ a: integer }), closed({ a: number, b: string }, ["a"]), "forward").findings).toMatchObject([
    { code: "schema/type-changed", path: "/a", old: "integer", new: "number" },
    { code: "schema/field-undeclared", path: "/b" },
  ]);
});

it("cannot tell whether one pattern covers another", () => {
  const result = compare({ ...string, pattern: "^a+$" }, { ...string, pattern: "^a*$" });
  expect([result.verdict, summary(result)]).toEqual(["unknown", ["cannot-tell"]]);
});

it("takes a pattern that every string matches for no constraint", () => {
  const verdicts = ["[a-z]*", "^[a-z]*$", "\\A\\z", "^(?!a)"].map(
    (pattern) => compare(string, { ...string, pattern }).verdict,
  );
  expect(verdicts).toEqual(["compatible", "breaking", "breaking", "breaking"]);
});

it.each([
  [{}, { format: "uuid" }, "breaking"],
  [{ format: "date-time" }, { format: "date" }, "breaking"],
  [{ contentMediaType: "image/png" }, { contentMediaType: "image/jpeg" }, "breaking"],
  [{ pattern: "^a@b\\.c$" }, { format: "email" }, "unknown"],
  [{ format: "uri" }, { format: "uri-reference" }, "unknown"],
  [{}, { format: "sku" }, "unknown"],
  [{ contentMediaType: "application/geo+json" }, { contentMediaType: "application/json" }, "unknown"],
])("only warns of an annotation that readers may now count on: %j to %j is %s", (before, after, verdict) => {
  const result = compare({ ...string, ...before }, { ...string, ...after });
  expect(result).toMatchObject({ verdict, findings: [{ code: "schema/annotation-changed", severity: "warning" }] });
});

it("finds a break behind a recursive union that it first assumed to hold", () => {
  const list = (last) => ({ anyOf: [{ type: "null" }, closed({ next: { $ref: "#" }, last })] });
  expect(summary(compare(list(number), list(integer)))).toEqual(["type-changed /last"]);
});

it("reports a type shared 2^40 ways at a few places", () => {
  const shared = (leaf) => {
    const step = (at) => closed({ a: { $ref: `#/$defs/${at + 1}` }, b: { $ref: `#/$defs/${at + 1}` } });
    return { $ref: "#/$defs/0", $defs: { ...Array.from({ length: 40 }, (_, at) => step(at)), 40: leaf } };
  };
  expect(compare(shared(number), shared(integer)).findings.map(({ code }) => code)).toEqual(
    Array(8).fill("schema/type-changed"),
  );
});

it("builds witnesses through zod's patterns", () => {
  const event = (qty) => z.toJSONSchema(z.object({ id: z.uuid(), by: z.email(), at: z.iso.datetime(), qty }));
  const [item] = compare(event(z.int()), event(z.int().positive())).findings;
  expect(item).toMatchObject({ code: "schema/constraint-narrowed", path: "/qty" });
  expect(compile(event(z.int())).validate(JSON.parse(item.witness))).toEqual([]);
});
