import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { parseFindings } from "../../provider/findings";
import { succeeded } from "../support/outcome";
import { openStack } from "../support/stack";
import { avro, shop, startRemote } from "./remote";

const BIG = 3_000_000_001;
const IDS = {
  shop: ["Stream", "shop"],
  orders: ["Topic", "shop/orders"],
  order: ["Schema", String(BIG)],
  rows: ["Projection", "order.v1"],
  warehouse: ["Backend", "warehouse"],
  table: ["ProjectionBinding", "shop/orders"],
};
const EDITS = {
  shop: { allowDeletion: undefined },
  orders: { allowDeletion: undefined, messageExpiry: "7d", compression: "gzip", options: { segment_size: "64 MiB" } },
  order: { schemaId: BIG, version: 2 },
  rows: { contentType: "avro", inlinePayload: false, fields: [{ name: "id", type: "text" }] },
  table: { retention: { kind: "timeToLive", ttl: "30d" }, notify: true },
};

async function owned(options = {}) {
  const remote = await startRemote(options);
  const owner = await openStack({ adapter: "plugin", deployment: remote });
  succeeded(await owner.up((laserdata) => shop(laserdata, EDITS)));
  remote.writes();
  return { remote, stack: await openStack({ adapter: "plugin", deployment: remote }) };
}

test("pulumi import writes a program for all six resources, whose next preview is empty", async () => {
  const { remote, stack } = await owned();
  const resources = Object.entries(IDS).map(([name, [kind, id]]) => ({ type: `laserdata:index:${kind}`, name, id }));
  stack.write({ "import.json": JSON.stringify({ resources }) });
  const imported = succeeded(
    await stack.cli(["import", "--yes", "--skip-preview", "--file", "import.json", "--out", "imported.yaml"]),
  );
  expect(imported.output).not.toMatch(/failed to validate|error/i);
  const code = readFileSync(join(stack.folder, "imported.yaml"), "utf8");
  stack.write({ "Main.yaml": code });
  const program = parse(code);
  expect(program.resources.order.properties.schemaId).toBe(BIG);
  expect(Object.keys(program.resources).sort()).toEqual(Object.keys(IDS).sort());
  succeeded(await stack.cli(["preview", "--expect-no-changes"]));
  expect(remote.writes()).toEqual([]);
});

test("the import option takes all six over, also from a program that spells out the defaults as an SDK does", async () => {
  const { remote, stack } = await owned();
  const { resources } = require("../../schema.json");
  const withDefaults = Object.entries(IDS).map(([name, [kind]]) => {
    const inputs = Object.entries<any>(resources[`laserdata:index:${kind}`].inputProperties);
    const given = Object.entries(EDITS[name] ?? {}).filter(([, value]) => value !== undefined);
    const defaults = inputs.filter(([key, spec]) => key !== "partitions" && "default" in spec);
    return [name, Object.fromEntries([...defaults.map(([key, spec]) => [key, spec.default]), ...given])];
  });
  const program = (laserdata) =>
    shop(laserdata, Object.fromEntries(withDefaults), (name) => ({ import: IDS[name][1] }));
  const { changes } = succeeded(await stack.up(program));
  expect(changes).toEqual(Object.fromEntries(Object.keys(IDS).map((name) => [name, "import"])));
  expect(succeeded(await stack.preview(program)).changes).toEqual({});
  expect(remote.writes()).toEqual([]);
});

test("an import that cannot be done says whether the id is absent, a tombstone or of an unknown kind", async () => {
  const remote = await startRemote();
  const source = { kind: "avro", schema: avro("id") } as const;
  await remote.outside.apply({ type: "RegisterSchema", schema: { id: 7, source } });
  await remote.outside.apply({ type: "DropSchema", id: 7 });
  await remote.outside.apply({ type: "RegisterSchema", schema: { id: 8, source } });
  remote.proxy.faults.onResponse = ({ path }, answer) =>
    path.includes("/schemas") ? { status: answer.status, body: newerKind(String(answer.body)) } : undefined;
  const stack = await openStack({ adapter: "plugin", deployment: remote });
  const refusal = async (kind: string, id: string) => {
    const { ok, output } = await stack.cli(["import", "--yes", "--skip-preview", `laserdata:index:${kind}`, "it", id]);
    return ok ? "imported" : parseFindings(output)[0]?.finding.code;
  };
  expect(await refusal("Topic", "shop/none")).toBe("resource/not-found");
  expect(await refusal("Schema", "7")).toBe("schema/tombstone");
  expect(await refusal("Schema", "8")).toBe("resource/unknown-kind");
});

function newerKind(body: string): string {
  return body.replaceAll('"kind":"avro"', '"kind":"flatbuffers"');
}
