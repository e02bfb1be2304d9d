import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import { defineStream } from "../../sdk/client";
import { ROOT } from "../../tools/project";
import { startDeployment } from "../support";

const { bin, dependencies, optionalDependencies, peerDependencies } = require("../../package.json");
const BUNDLE = join(ROOT, "dist/bundle");
const INSTALLED = Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies });

/** What loads on first use, by a source file that it cannot do without. */
const PARTS = {
  Avro: "provider/schemas/avro/parse.ts",
  Protobuf: "provider/schemas/protobuf/descriptor.ts",
  "JSON Schema": "provider/schemas/json-schema/dialect.ts",
  CBOR: "node_modules/cborg/lib/decode.js",
  "local deployment": "provider/local/deployment.ts",
  report: "provider/report/index.ts",
  kinds: "provider/resources/kinds.ts",
  registry: "provider/registry/deployment.ts",
  zod: "node_modules/zod/v4/core/core.js",
};

/** The bundler marks where each source file's code begins. */
const holds = (code: string, source: string) => new RegExp(`^// (\\S*/)?${source}$`, "m").test(code);

/** Runs an ES module, and gives what it printed, the parts of the bundle it loaded, and the libraries those required. */
async function run(script: string) {
  const listing = `
    import { createRequire } from "node:module";
    const require = createRequire(import.meta.url);
    process.on("exit", () => {
      const own = Object.values(require.cache).filter(({ id }) => id.startsWith(${JSON.stringify(BUNDLE)}));
      console.log(JSON.stringify(own.map(({ id, children }) => [id, children.map(({ id }) => id)])));
      process.exitCode = 0;
    });`;
  const args = ["--input-type=module", "-e", listing + script];
  const lines = (await promisify(execFile)(process.execPath, args, { cwd: ROOT })).stdout.trimEnd().split("\n");
  const loaded: [string, string[]][] = JSON.parse(lines.pop()!);
  const code = loaded.map(([file]) => readFileSync(file, "utf8")).join("\n");
  const required = loaded.flatMap(([, children]) => children).join();
  return {
    printed: lines.join("\n"),
    parts: Object.entries(PARTS).flatMap(([part, source]) => (holds(code, source) ? [part] : [])),
    libraries: INSTALLED.filter((name) => required.includes(`/node_modules/${name}/`)),
  };
}

test.each([
  ["pulumi-laserdata", ["zod"], ["@pulumi/pulumi"]],
  ["pulumi-laserdata/plugin", [], ["@pulumi/pulumi"]],
  ["pulumi-laserdata/client", ["registry", "zod"], []],
  ["pulumi-laserdata/runtime", ["kinds", "registry", "zod"], ["@grpc/grpc-js"]],
  [`./${bin["pulumi-resource-laserdata"]}`, ["kinds", "registry", "zod"], ["@grpc/grpc-js", "protobufjs"]],
  [`./${bin["pulumi-laserdata"]}`, ["zod"], []],
])("%s starts with only what it always needs", async (entry, parts, libraries) => {
  expect(await run(`require("${entry}");`)).toMatchObject({ parts, libraries });
});

const AVRO = JSON.stringify({ type: "record", name: "Order", fields: [{ name: "id", type: "string" }] });
const { jsonSchema } = defineStream("orders", z.object({ id: z.string() }), 1);

test.each([
  ["JSON Schema", "z.object({ id: z.string() })", { kind: "json_schema", schema: jsonSchema }, ["ajv", "zod"]],
  ["Avro", `{ avro: ${AVRO} }`, { kind: "avro", schema: AVRO }, ["avsc"]],
])("writing and reading a stream of %s loads only that format", async (format, type, source, libraries) => {
  const { config, iggy, allocate } = await startDeployment({ dialect: "targets" });
  await iggy.createStream("shop");
  await iggy.createTopic({ stream: "shop", topic: "orders" }, { partitions: 1, compression: "none", options: {} });
  await (await allocate({ source } as any)).applied();
  const script = `
    import { connect, defineStream } from "pulumi-laserdata/client";
    import { z } from "zod";
    const connection = await connect(${JSON.stringify(config)});
    const stream = await connection.open(defineStream("orders", ${type}, 1), { stream: "shop" });
    stream.write({ id: "a" });
    await stream.flush();
    for await (const { value } of stream.read()) console.log(value.id);
    await connection.close();`;
  expect(await run(script)).toEqual({ printed: "a", parts: [format, "registry", "zod"], libraries });
});

test("the entry points share one class of errors", async () => {
  const { printed } = await run(`
    const classes = ["", "/plugin", "/client"].map((entry) => require("pulumi-laserdata" + entry).LaserDataError);
    console.log(classes[0].name, new Set(classes).size);`);
  expect(printed).toBe("LaserDataError 1");
});

const files = readdirSync(BUNDLE, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".js"))
  .map((file) => ({ path: join(BUNDLE, file), code: readFileSync(join(BUNDLE, file), "utf8") }));

test("each part that loads on first use is in one file of the bundle", () => {
  for (const source of Object.values(PARTS))
    expect([source, files.filter(({ code }) => holds(code, source)).length]).toEqual([source, 1]);
});

test("the bundle requires only its own files and what is installed with the package", () => {
  const named = files.flatMap(({ path, code }) =>
    [...code.matchAll(/(?:require|createRequire\)\(__filename\))\("([^"]+)"\)/g)].map(([, name]) => [path, name!]),
  );
  const found = ([path, name]: string[]) =>
    name!.startsWith(".")
      ? files.some((file) => file.path === createRequire(path!).resolve(name!))
      : isBuiltin(name!) || [...INSTALLED, "pulumi-laserdata"].some((known) => `${name}/`.startsWith(`${known}/`));
  expect(named.map(([, name]) => name)).toEqual(expect.arrayContaining(["libsql", "re2js", "avsc"]));
  expect(named.filter((use) => !found(use))).toEqual([]);
});

test("every library in the bundle has its licence beside it", () => {
  const marks = files.flatMap(({ code }) => [...code.matchAll(/^\/\/ \S*node_modules\/((?:@[^/]+\/)?[^/]+)/gm)]);
  const licences = readFileSync(join(BUNDLE, "THIRD-PARTY-LICENSES.txt"), "utf8");
  expect(marks.map(([, name]) => name)).toContain("hono");
  expect(marks.map(([, name]) => name).filter((name) => !licences.includes(`== ${name} `))).toEqual([]);
  expect(licences).toMatch(/^== zod \S+\n\nMIT License/m);
});
