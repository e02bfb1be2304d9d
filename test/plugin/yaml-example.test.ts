import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openDeployment, resolveSettings } from "../../provider/registry";
import { ROOT } from "../../tools/project";
import { succeeded } from "../support/outcome";
import { TestStack } from "../support/stack";

const PROGRAM = readFileSync(join(ROOT, "examples", "yaml", "Pulumi.yaml"), "utf8");

test("the YAML example works with the plain CLI: up, a saved plan, refresh, import and destroy", async () => {
  const stack = new TestStack({ example: "yaml", env: { PULUMI_EXPERIMENTAL: "true" } });
  const pulumi = async (...args: string[]) => succeeded(await stack.cli(args));
  const deployment = openDeployment(resolveSettings({ url: `file://${stack.folder}/.laserdata` }, {}));
  const orders = () => deployment.fresh.topic({ stream: "shop", topic: "orders" });
  try {
    stack.write({ "Pulumi.yaml": PROGRAM });
    await pulumi("stack", "init", "test");
    await pulumi("preview", "--save-plan", "first.json");
    await pulumi("up", "--yes", "--skip-preview", "--plan", "first.json");
    expect(await deployment.fresh.bindings()).toMatchObject([{ default_projection: "order.v1" }]);

    const edited = PROGRAM.replace("partitions: 3", "partitions: 4").replace(
      /name: order\n/,
      "$&      schemaId: 4294967295\n",
    );
    stack.write({ "Pulumi.yaml": edited });
    const { output } = await pulumi("preview", "--diff", "--save-plan", "second.json");
    expect(output).toContain("~ partitions: 3 => 4");
    await pulumi("up", "--yes", "--skip-preview", "--plan", "second.json");
    expect((await orders())?.partitions).toBe(4);
    expect((await deployment.fresh.schema(4294967295))?.dropped).toBe(false);
    expect(JSON.parse((await pulumi("stack", "output", "--json")).stdout).schemaId).toBe(4294967295);
    await pulumi("refresh", "--yes", "--skip-preview", "--expect-no-changes");

    await (await deployment.iggy()).createStream("legacy");
    const imported = await pulumi(
      "import",
      "--yes",
      "--skip-preview",
      "--protect=false",
      "laserdata:index:Stream",
      "legacy",
      "legacy",
    );
    expect(imported.stdout).toMatch(/type: laserdata:Stream\s+properties:\s+name: legacy/);

    const env = { LASERDATA_RETAIN: "legacy" };
    succeeded(await stack.cli(["destroy", "--yes", "--skip-preview"], { env }));
    expect([await orders(), await deployment.fresh.projections()]).toEqual([undefined, []]);
    expect(await deployment.fresh.stream("legacy")).toBeDefined();
  } finally {
    await deployment.close();
  }
});
