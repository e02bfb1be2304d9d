import { definitionOf, loadSchema } from ".";
import { nameInDefinition } from "./name";

const record = (names) => ({ avro: JSON.stringify({ type: "record", fields: [], ...names }) });

test.each([
  [record({ name: "Order" }), "Order"],
  [record({ name: "Order", namespace: "shop" }), "shop.Order"],
  [record({ name: "crm.Order", namespace: "shop" }), "crm.Order"],
  [{ avro: '"string"' }, undefined],
  [{ jsonSchema: '{"title": "An order"}' }, "An order"],
  [{ jsonSchema: "true" }, undefined],
])("the definition of %j is named %s, as its compiled form is", async (declared, name) => {
  const compiled = await loadSchema(declared);
  expect([nameInDefinition(definitionOf(compiled.source)), compiled.name]).toEqual([name, name]);
});

test("a Protobuf definition is named by its message type", () => {
  const source = { kind: "protobuf", descriptor_set: new Uint8Array(), message_type: "shop.Order" } as const;
  expect(nameInDefinition(definitionOf(source))).toBe("shop.Order");
});
