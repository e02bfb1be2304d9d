import type { SchemaSource } from "../wire";
import { definitionOf, sourceOfDefinition } from ".";
import { refusal } from "./avro/fixtures/schemas";

const STORED: [string, SchemaSource][] = [
  ['{"v":1,"format":"avro","schema":["null","long"]}', { kind: "avro", schema: '["null","long"]' }],
  ['{"v":1,"format":"avro","schema":"long"}', { kind: "avro", schema: '"long"' }],
  [
    '{"v":1,"format":"jsonSchema","schema":{"maximum":9007199254740993,"const":1.0}}',
    { kind: "json_schema", schema: '{"maximum":9007199254740993,"const":1.0}' },
  ],
  ['{"v":1,"format":"jsonSchema","schema":false}', { kind: "json_schema", schema: "false" }],
  ['{"v":1,"format":"avro","text":"{not json"}', { kind: "avro", schema: "{not json" }],
  [
    '{"v":1,"format":"protobuf","messageType":"shop.Order","descriptorSet":"CgD/"}',
    { kind: "protobuf", descriptor_set: Uint8Array.of(10, 0, 255), message_type: "shop.Order" },
  ],
];

test.each(STORED)("the stored definition %s is written and read back whole", (definition, source) => {
  expect(definitionOf(source)).toBe(definition);
  expect(sourceOfDefinition(definition)).toEqual(source);
});

test("a schema at the nesting limit still fits in a definition", () => {
  const source: SchemaSource = { kind: "json_schema", schema: "[".repeat(64) + "]".repeat(64) };
  expect(sourceOfDefinition(definitionOf(source))).toEqual(source);
});

test.each(["7", "order.avsc", "", '{"type":"record"}', '{"v":1,"format":"avro"}'])(
  "%j is not a definition, and the message says what is",
  (text) => expect(refusal(() => sourceOfDefinition(text)).message).toContain("${order.definition}"),
);

test("a definition from a later release asks for an upgrade", () => {
  expect(refusal(() => sourceOfDefinition('{"v":2,"format":"avro"}')).message).toContain("Upgrade");
});
