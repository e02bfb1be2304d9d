import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sharedData } from "../../../test/support/shared-data";
import { compile } from "./fixtures/schemas";
import { format } from "./index";

const apicurio = sharedData("apicurio-compat");

/** Respells a draft-04 or draft-07 schema as 2020-12. */
function convert(schema) {
  if (Array.isArray(schema)) return schema.map(convert);
  if (typeof schema !== "object" || schema === null) return schema;
  const { $schema: _, $id, additionalItems, ...rest } = schema;
  const result = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, convert(value)]));
  if ($id?.startsWith("#") && !$id.includes("/")) result.$anchor = $id.slice(1);
  if (Array.isArray(result.items)) [result.prefixItems, result.items] = [result.items, convert(additionalItems)];
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ]) {
    if (result[flag] === true) [result[flag], result[bound]] = [result[bound], undefined];
  }
  return result;
}

const UNANCHORED = "A pattern such as [a-z]* has no anchor and can match nothing, so every string passes it.";

/** Our backward and forward verdicts where Apicurio's differ, and why ours stand. */
const EXPLAINED = {
  "Complex: anyOf 1": ["compatible,compatible", "Both accept everything: maxLength passes whatever is not a string."],
  "Complex: oneOf 1": ["breaking,compatible", "A string of six characters matched one branch, and now matches both."],
  "Complex: oneOf 3": ["breaking,breaking", "A short string matched the only branch, and now matches both."],
  "Conditional: if": ["compatible,compatible", "The value added to the if is one that the property's enum refuses."],
  "String: pattern 1": ["compatible,compatible", UNANCHORED],
  "String: pattern 2": ["compatible,compatible", UNANCHORED],
  "Conditional: then": ["compatible,compatible", UNANCHORED],
  "Conditional: else": ["compatible,compatible", UNANCHORED],
  "String: contentEncoding 3": ["unknown,unknown", "There is no encoding base1, so nothing is known of its values."],
  Const: ["compatible,compatible", "Neither accepts anything: the type is string and the const is an array."],
};

apicurio.describe("Apicurio's JSON Schema pairs", () => {
  it("agree in both directions, but for those that are explained", () => {
    const { tests } = JSON.parse(readFileSync(join(apicurio.path, "jsonschema-compatibility-test-data.json"), "utf8"));
    const differing = {};
    for (const { id, original, updated, compatibility } of tests) {
      const [previous, next] = [original, updated].map((schema) => compile(convert(schema)));
      const verdicts = ["backward", "forward"].map((direction) => format.compare(previous, next, direction).verdict);
      const expected = [compatibility !== "none", compatibility === "both"].map((ok) =>
        ok ? "compatible" : "breaking",
      );
      if (verdicts.join() !== expected.join()) differing[id] = verdicts.join();
    }
    expect(differing).toEqual(Object.fromEntries(Object.entries(EXPLAINED).map(([id, [verdicts]]) => [id, verdicts])));
    expect([tests.length - Object.keys(differing).length, tests.length]).toEqual([135, 145]);
  });
});
