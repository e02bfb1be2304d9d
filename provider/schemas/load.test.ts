import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkSamples, compareSchemas, compileSchema, describeEdits, loadSchema } from ".";
import { avro, enumOf, oneField, record, sharedChain } from "./avro/fixtures/schemas";

const folder = mkdtempSync(join(tmpdir(), "laserdata-schemas-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name: string, content: string | Buffer) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
const ORDER = JSON.stringify(record({ sku: "string" }, "Order"), null, 2);

describe("loading", () => {
  test.each([
    ["a.avsc", ORDER, "avro"],
    ["B.AVSC", `\uFEFF${ORDER.replaceAll("\n", "\r\n")}`, "avro"],
    ["c.json", ORDER, "avro"],
    ["d.json", '["null","long"]', "avro"],
    ["e.json", '{"type":"array","items":"string"}', "avro"],
    ["f.json", '{"type":"array","items":{"type":"string"}}', "jsonSchema"],
    ["g.json", '{"type":"string"}', "jsonSchema"],
    ["cr.yaml", "# Orders\rtype: object\r", "jsonSchema"],
    ["h.Yml", "type: object\n", "jsonSchema"],
  ])("%s is told by its extension and content", async (name, content, format) => {
    expect((await loadSchema({ file: saved(name, content) })).format).toBe(format);
  });

  test("a message type can accompany a .proto or a descriptor set given as a file", async () => {
    const protobuf = { messageType: "shop.B" };
    const file = saved("two.PROTO", 'syntax = "proto3"; package shop; message A {} message B { bool paid = 1; }');
    const { source, fingerprint, name } = await loadSchema({ file, protobuf });
    expect(name).toBe("shop.B");
    const set = saved("two.binpb", Buffer.from((source as any).descriptor_set));
    expect((await loadSchema({ file: set, protobuf })).fingerprint).toBe(fingerprint);
  });

  test.each([
    ["there is no such file", () => join(folder, "absent.avsc")],
    ["it is a folder", () => (mkdirSync(join(folder, "dir.json")), join(folder, "dir.json"))],
    ["not UTF-8", () => saved("wide.avsc", Buffer.from(`\uFEFF${ORDER}`, "utf16le"))],
    ["cannot be told from its extension", () => saved("order.txt", ORDER)],
    ["line 2, column 1", () => saved("broken.json", "{\n,")],
    ['Did you mean "record"?', () => saved("typo.json", ORDER.replace("record", "Record"))],
    ["1 MiB", () => saved("large.yaml", "#".repeat(2 ** 20 + 1))],
  ])("a failure names the input, the file and the cause: %s", async (cause, make) => {
    const file = make();
    const [found] = (await loadSchema({ file }).catch((error) => error)).findings;
    expect(found.path).toBe("file");
    expect(found.message).toContain(file);
    expect(found.message + found.remedy).toContain(cause);
  });

  test("exactly one source is needed", async () => {
    await expect(loadSchema({})).rejects.toThrow("No schema is given");
    await expect(loadSchema({ avro: ORDER, file: "a.avsc" })).rejects.toThrow("as avro and as file");
    await expect(loadSchema({ file: "a.proto", protobuf: { file: "b.proto" } })).rejects.toThrow("exactly one");
  });

  test("equal content is compiled once", async () => {
    const first = await compileSchema({ kind: "avro", schema: '{"type":"string"}' });
    expect(await compileSchema({ kind: "avro", schema: '{"type":"string"}' })).toBe(first);
    expect((await compileSchema({ kind: "json_schema", schema: '{"type":"string"}' })).format).toBe("jsonSchema");
  });
});

describe("comparing", () => {
  const [previous, next] = [record({ a: "int", b: "int" }), record({ a: "string", c: "boolean" })].map(avro);

  test.each([
    ["backward", "breaking", ["/a", "/c"]],
    ["forward", "breaking", ["/a", "/b"]],
    ["full", "breaking", ["/a", "/c", "/b"]],
    ["none", "compatible", []],
  ] as const)("%s reports each break once", async (mode, verdict, paths) => {
    const result = await compareSchemas(previous, next, mode);
    expect([result.verdict, result.findings.map(({ path }) => path)]).toEqual([verdict, paths]);
  });

  test("full is breaking when only one direction is", async () => {
    expect((await compareSchemas(avro("int"), avro("long"), "full")).verdict).toBe("breaking");
  });

  test("a change of format is breaking", async () => {
    expect(await compareSchemas(previous, await loadSchema({ jsonSchema: "{}" }), "backward")).toMatchObject({
      verdict: "breaking",
      findings: [{ code: "schema/format-changed", old: "Avro", new: "JSON Schema" }],
    });
  });
});

describe("describing an edit", () => {
  test("places are added, removed and retyped through unions, arrays and maps", () => {
    const order = (line: object, rest: object) =>
      avro(record({ lines: { type: "array", items: ["null", record(line as never, "Line")] }, ...rest }));
    const previous = order({ sku: "string", qty: "int" }, { tags: { type: "map", values: "int" }, note: "string" });
    const next = order(
      { sku: ["null", "string"] },
      { tags: { type: "map", values: "double" }, note: enumOf(["A"]), payer: record({ id: "int" }, "Payer") },
    );
    expect(describeEdits(previous, next)).toEqual([
      { path: "/payer", change: "added", new: "object" },
      { path: "/tags/*", change: "retyped", old: "integer", new: "number" },
      { path: "/lines/*/sku", change: "retyped", old: "string", new: "string | null" },
      { path: "/lines/*/qty", change: "removed", old: "integer" },
    ]);
  });

  test("recursion and sharing are bounded", () => {
    const list = (value: string) => avro(record({ value, next: ["null", "R"] }));
    expect(describeEdits(list("int"), list("string")).map(({ path }) => path)).toEqual(["/value"]);
    const edits = describeEdits(avro(sharedChain(40, "int")), avro(sharedChain(40, "string")));
    expect(edits.length).toBeGreaterThan(0);
    expect(edits.length).toBeLessThan(20);
  });
});

test("each sample that does not validate is one finding", () => {
  expect(checkSamples(avro(oneField("int")), [{ a: 1 }, { a: "1", b: 2 }])).toMatchObject([
    {
      code: "schema/sample-invalid",
      path: "samples[1]",
      message: expect.stringContaining('/a must be int, not "1"; /b is not a field of R'),
    },
  ]);
});
