import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import ts from "typescript";
import { ROOT } from "../tools/project";
import { dialects, openStack, startDeployment, succeeded } from "./support";

const run = promisify(execFile);

const tsconfigOf = (example: string) => join(ROOT, "examples", example, "tsconfig.json");

test.each(readdirSync(join(ROOT, "examples")).filter((example) => existsSync(tsconfigOf(example))))(
  "the compiler options of %s agree with the defaults that Pulumi's Node host puts under them",
  (example) => {
    const { compilerOptions } = JSON.parse(readFileSync(tsconfigOf(example), "utf8"));
    const merged = { module: "nodenext", moduleResolution: "nodenext", ...compilerOptions, types: [] };
    const program = ts.createProgram([], ts.convertCompilerOptionsFromJson(merged, ROOT).options);
    expect(program.getOptionsDiagnostics().map(({ messageText }) => messageText)).toEqual([]);
  },
);

test("the quickstart deploys a topic, its schema and a table, with no warning", async () => {
  const deployment = await startDeployment({ dialect: "targets" });
  const stack = await openStack({ example: "quickstart", deployment });
  expect(succeeded(await stack.preview()).codes).toEqual([]);
  const { outputs } = succeeded(await stack.up());

  expect(await deployment.read.schemas()).toMatchObject([
    { schema: { id: outputs.schemaId, source: { kind: "avro" } } },
  ]);
  expect(await deployment.read.topic({ stream: "shop", topic: "orders" })).toMatchObject({ partitions: 1 });
  expect(await deployment.read.bindings()).toMatchObject([
    { default_projection: "order.v1", targets: [{ backend: "embedded", table: "orders" }] },
  ]);
});

test.each(dialects)("the marketplace goes up, previews clean and is destroyed in the %s dialect", async (dialect) => {
  const deployment = await startDeployment({ dialect, backends: [{ id: "warehouse", kind: "columnar" }] });
  const config = dialect === "index" ? { "marketplace:mirror": false } : {};
  const stack = await openStack({ example: "marketplace", deployment, config });
  const { outputs, codes } = succeeded(await stack.up());
  if (dialect !== "plain") expect(codes).not.toContain("binding/source-missing");

  const { read } = deployment;
  const binding = (stream, topic) => read.binding({ stream, topic }, []);
  const table = (name) => (dialect === "index" ? { index: name } : { targets: [{ table: name }] });
  const served = [
    { backend: "warehouse", table: "orders_rows", role: "read_write" },
    { backend: "embedded", table: "orders_mirror", role: "write_only" },
  ];
  expect(await binding("photon", "order.events")).toMatchObject({
    ...(dialect === "index" ? { index: "orders_rows", backend: { generation: 1 } } : { targets: served }),
    retention: { kind: "keep_until_source_deleted" },
    notify: true,
  });
  expect(await binding("_agdx", "telemetry")).toMatchObject({
    ...table("telemetry_rows"),
    retention: { kind: "keep" },
  });
  expect(await binding("photon-traffic", "shop.events")).toMatchObject({ retention: { ttl_micros: 30 * 86_400e6 } });
  expect(await read.bindings()).toHaveLength(7);
  expect((await read.projection("order.events.v1"))!.projection.extraction.fields).toHaveLength(8);
  expect((await read.projection("risk.links.v1"))!.projection.entity_schema!.edges).toHaveLength(2);
  expect((await read.schema(outputs.payoutSchemaId))!.schema.source.kind).toBe("avro");

  await deployment.sent();
  expect(succeeded(await stack.preview(undefined, { args: ["--refresh"] })).changes).toEqual({});
  expect(await deployment.sent()).toEqual([]);

  succeeded(await stack.destroy());
  expect([await read.projections(), await read.bindings()]).toEqual([[], []]);
  expect((await read.schemas()).map(({ dropped }) => dropped)).toEqual([true, true, true]);
  expect((await deployment.iggy.streams()).map(({ name }) => name)).toEqual(["_agdx"]);
});

test("a breaking schema change is refused in place, and goes through in three steps", async () => {
  const deployment = await startDeployment({ dialect: "targets" });
  const stack = await openStack({ example: "schema-rollout", deployment });
  async function step(number) {
    stack.configure({ "schema-rollout:step": number });
    const { outputs } = succeeded(await stack.up());
    const [{ allowed_projections: allowed, default_projection: fallback }] = await deployment.read.bindings();
    return { ...outputs, allowed, fallback, sent: await deployment.sent() };
  }
  const both = ["order.v1", "order.v2"];
  const { schemaId: oldId } = await step(0);

  const file = (version) => readFileSync(join(stack.folder, `order.v${version}.avsc`));
  const original = file(1);
  stack.write({ "order.v1.avsc": file(2) });
  expect(await stack.preview()).toMatchObject({ ok: false, codes: expect.arrayContaining(["schema/field-added"]) });
  stack.write({ "order.v1.avsc": original });

  const added = await step(1);
  expect(added).toMatchObject({ schemaId: oldId, projectionId: "order.v1", allowed: both, fallback: "order.v1" });
  expect(added.sent).toEqual(["RegisterSchema", "RegisterProjection", "ApplyBinding"]);

  const moved = await step(2);
  expect(moved).toMatchObject({ projectionId: "order.v2", allowed: both, fallback: "order.v2" });
  expect((await deployment.read.schema(moved.schemaId))!.schema.version).toBe(2);

  const retired = await step(3);
  expect(retired).toMatchObject({ schemaId: moved.schemaId, allowed: ["order.v2"] });
  expect(retired.sent.slice(-3)).toEqual(["ApplyBinding", "DropProjection", "DropSchema"]);
  expect(await deployment.read.schema(oldId)).toMatchObject({ dropped: true });
});

test("the demo deploys, shows its commands and rows, and previews edits, twice in a row", async () => {
  for (let round = 0; round < 2; round++) {
    const { stdout } = await run(process.execPath, ["tools/demo.js"], { cwd: ROOT });
    for (const shown of ["created", "ApplyBinding", "Kraków", "1 to update", "retention/keeps-less", "/kind/carrier"]) {
      expect(stdout).toContain(shown);
    }
    expect(stdout.split("== The commands")[0]).not.toContain("warning");
  }
});
