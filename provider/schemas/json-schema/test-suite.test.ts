import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sharedData } from "../../../test/support/shared-data";
import { compactJson, parseSchemaText } from "../json-text";
import { compile } from "./fixtures/schemas";
import { toJson } from "./values";

const suite = sharedData("json-schema-test-suite");
const OPTIONAL = ["anchor", "bignum", "dependencies-compatibility", "dynamicRef", "ecmascript-regex", "float-overflow"]
  .concat("id", "no-schema", "non-bmp-regex", "refOfUnknownKeyword", "unknownKeyword")
  .map((name) => `optional/${name}.json`);

suite.describe("the JSON Schema Test Suite", () => {
  it("loads every self-contained schema and agrees on every record", () => {
    const folder = join(suite.path, "tests/draft2020-12");
    const wrong = [];
    const counts = { schemas: 0, records: 0, remote: 0 };
    for (const file of [...readdirSync(folder).filter((name) => name.endsWith(".json")), ...OPTIONAL]) {
      for (const group of parseSchemaText(readFileSync(join(folder, file), "utf8"))) {
        const text = compactJson(group.schema);
        try {
          const schema = compile(text);
          counts.schemas++;
          for (const { data, valid, description } of group.tests) {
            counts.records++;
            if ((schema.validate(toJson(data)).length === 0) !== valid) wrong.push([group.description, description]);
          }
        } catch (error) {
          if (text.includes("localhost:1234") && /is outside this schema|it declares/.test(error.message))
            counts.remote++;
          else wrong.push([group.description, error.message]);
        }
      }
    }
    expect(wrong).toEqual([]);
    expect(counts).toEqual({ schemas: 408, records: 1407, remote: 22 });
  });
});
