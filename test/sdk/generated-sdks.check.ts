// Run by `make test-sdk`, which first builds what is under .sdk/.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { openDeployment, resolveSettings } from "../../provider/registry";
import { engineEnvironment, ROOT } from "../../tools/project";
import { TestStack } from "../support/stack";

/** Runs a program in a copy of the Python example's project. An inline program is its own language host. */
async function deploy(command: string, ...args: string[]) {
  const project = new TestStack({ example: "python" });
  const settings = parse(readFileSync(join(ROOT, "examples", "python", "Pulumi.yaml"), "utf8"));
  project.write({ "Pulumi.yaml": JSON.stringify({ ...settings, runtime: "yaml" }) });
  const env = { ...process.env, ...engineEnvironment(project.folder) };
  const printed = execFileSync(join(ROOT, ".sdk", command), args, { cwd: project.folder, env, encoding: "utf8" });
  const deployment = openDeployment(resolveSettings({ url: `file://${project.folder}/.laserdata` }, {}));
  const ids = (await deployment.fresh.schemas()).map(({ schema }) => schema.id);
  const projection = await deployment.fresh.projection("reading.v1");
  await deployment.close();
  return { ...JSON.parse(printed), ids, projection };
}

test("the Python example deploys, keeps an id above 2^31, and previews no change afterwards", async () => {
  expect(await deploy("venv/bin/python", join(__dirname, "run_example.py"))).toEqual({
    schemaId: 3_000_000_001,
    ids: [3_000_000_001],
    again: { same: 6 },
    projection: {
      projection: expect.objectContaining({ content_type: "json" }),
      bindings: [expect.objectContaining({ source: { stream: "telemetry", topic: "readings" } })],
    },
  });
});

test("a Go program deploys, keeps the largest id, and previews no change afterwards", async () => {
  expect(await deploy("go-program")).toEqual({
    schemaId: 4_294_967_295,
    ids: [4_294_967_295],
    again: { same: 3 },
    projection: expect.objectContaining({ bindings: [] }),
  });
});
