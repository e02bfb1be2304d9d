import fc from "fast-check";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as wire from ".";
import { sharedData } from "../../test/support/shared-data";
import { anyCommand, bind, bound, enveloped, register, rows, unbind } from "./fixtures/declarations";

const { cborCodec, commandFromJson, commandToJson, controlCodec, parseJson, stringifyJson } = wire;
const seeded = { seed: 1, numRuns: 300 };

for (const name of ["laser-wire-fixtures", "laser-wire-fixtures-0.9"]) {
  const golden = sharedData(name);
  golden.describe(`the golden files of ${name}`, () => {
    const read = (file: string) => readFileSync(join(golden.path, file));

    test("every control record comes back byte for byte, ours also through JSON", async () => {
      const { encode, decode } = await controlCodec();
      const files = readdirSync(golden.path).filter((file) => file.startsWith("control_"));
      const ours = files.filter((file) => decode(read(file)).command.type !== "Foreign");
      expect(ours.length).toBeGreaterThanOrEqual(7);
      for (const file of files) {
        const envelope = decode(read(file));
        const json = parseJson(stringifyJson(commandToJson(envelope.command)));
        const again = encode(ours.includes(file) ? { ...envelope, command: commandFromJson(json) } : envelope);
        expect([file, Buffer.from(again).toString("hex")]).toEqual([file, read(file).toString("hex")]);
      }
    });

    test.each([
      ["schema_def.json", (json: any) => wire.schemaDefToJson(wire.schemaDefFromJson(json))],
      ["browse_schemas.json", (json: any) => json.map(wire.schemaEntryFromJson).map(wire.schemaEntryToJson)],
      [
        "browse_projections.json",
        (json: any) => json.map(wire.projectionEntryFromJson).map(wire.projectionEntryToJson),
      ],
    ])("%s comes back as the same text", (file, through) => {
      const text = read(file).toString();
      expect(stringifyJson(through(parseJson(text)), 2)).toBe(text.trim());
    });
  });
}

test("any command survives CBOR", async () => {
  const { encode, decode } = await controlCodec();
  fc.assert(
    fc.property(anyCommand, fc.bigInt(2n ** 64n, 2n ** 128n - 1n), (command, operation_id) => {
      const envelope = enveloped(command, { stream: "shop", stamp: { operation_id } });
      expect(decode(encode(envelope))).toEqual(envelope);
    }),
    seeded,
  );
});

test("any command survives JSON text", () => {
  fc.assert(
    fc.property(anyCommand, (command) => {
      expect(commandFromJson(parseJson(stringifyJson(commandToJson(command))))).toEqual(command);
    }),
    seeded,
  );
});

test("keys are written in the crate's order, with its nulls and without its defaults", () => {
  const { source } = bound("t");
  const binding = {
    skip_rejected: false,
    notify: false,
    index: "i",
    default_projection: null,
    allowed_projections: ["p"],
    source,
  };
  expect(stringifyJson(commandToJson(bind(binding)))).toBe(
    '{"ApplyBinding":{"source":{"stream":"shop","topic":"t"},"allowed_projections":["p"],"default_projection":null,"index":"i"}}',
  );
  expect(commandToJson(unbind("t"))).toEqual({ RemoveBinding: { source, projection_ref: null } });
  const { RegisterProjection } = commandToJson(
    register({ ...rows("p"), kind: 0, entity_schema: { nodes: [], edges: [] } }),
  ) as any;
  expect(RegisterProjection).not.toHaveProperty("kind");
  expect(RegisterProjection.entity_schema).toEqual({ nodes: [] });
});

test("a backend's resource id is 16 bytes in CBOR", async () => {
  const backend = { resource_id: "0000000000000000000000001Z", generation: 2 };
  const bytes = (await controlCodec()).encode(enveloped(bind({ ...bound("t", "p"), backend })));
  const raw: any = (await cborCodec()).decode(bytes);
  expect([...raw.command.ApplyBinding.backend.resource_id]).toEqual([...Array(15).fill(0), 63]);
});

test("a command with no body is foreign, and is written as its bare name", () => {
  expect(commandFromJson("Checkpoint")).toEqual({ type: "Foreign", name: "Checkpoint" });
  expect(commandToJson(commandFromJson("Checkpoint"))).toBe("Checkpoint");
});

test.each([
  [{ DropSchema: -1 }, "DropSchema: expected a whole number from 0 to 4294967295, got -1"],
  [{ DropSchema: 1, DropGraph: "g" }, "one key"],
  ["DropSchema", "one key"],
  [{ RemoveBinding: { source: { stream: "s" } } }, "RemoveBinding.source.topic: missing"],
  [
    { RegisterGraph: { ...rows("p"), extraction: { fields: [{ name: 1 }] } } },
    "extraction.fields[0].name: expected text",
  ],
  [{ ApplyBinding: { ...bound("t"), retention: { kind: "max_rows" } } }, "retention.rows: missing"],
  [
    { RegisterSchema: { id: 1, source: { kind: "protobuf", descriptor_set: [256] } } },
    "descriptor_set: expected bytes",
  ],
])("%j is refused with the place of the fault", (json, message) => {
  expect(() => commandFromJson(json)).toThrow(message);
});

test("a record that is cut short, runs on or is no envelope is refused", async () => {
  const { encode, decode } = await controlCodec();
  const bytes = encode(enveloped(register(rows("p", "a"))));
  for (let length = 0; length < bytes.length; length++) expect(() => decode(bytes.subarray(0, length))).toThrow();
  expect(() => decode(Uint8Array.of(...bytes, 0))).toThrow();
  expect(() => decode(Uint8Array.of(0xa0))).toThrow("v: missing");
});

test.each([
  ["nothing", []],
  ["a lone break", [0xff]],
  ["bytes after the value", [0x01, 0x01]],
  ["a text cut short", [0x63, 0x61]],
])("%s is not CBOR", async (_, bytes) => {
  const { decode } = await cborCodec();
  expect(() => decode(Uint8Array.from(bytes))).toThrow("CBOR decode error");
});

test("short texts that differ in one letter are kept apart", async () => {
  const { encode, decode } = await cborCodec();
  const texts = [..."abcdefg"].flatMap((letter) => ["abcdefg", "abcdefg".replace(letter, "x"), "", "é"]);
  expect(decode(encode(texts))).toEqual(texts);
});
