// `pulumi preview` of the quickstart under Pulumi's Node language host, type check included, beside that of as many
// dynamic resources that do nothing, and then the same for 1,000 resources. Each project is installed as a user's is,
// and only one has this package.
const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const path = require("node:path");
const { devDependencies } = require("../package.json");
const { copyExample, engineEnvironment, forgetAmbientSettings, ROOT } = require("../tools/project");

const RUNS = Number(process.env.RUNS ?? 9);
const TARGET = 1.2;
const HOST = "pulumi-language-nodejs";

const NO_OP_CLASS = `
import * as pulumi from "@pulumi/pulumi";

const provider = { async create(inputs: { name: string }) { return { id: inputs.name, outs: inputs }; } };
class NoOp extends pulumi.dynamic.Resource {
  constructor(name: string, ...after: NoOp[]) {
    super(provider, name, { name, after: after.map((resource) => resource.id) });
  }
}
`;

const NO_OP = `${NO_OP_CLASS}
const order = new NoOp("order");
new NoOp("binding", new NoOp("orders", new NoOp("shop")), new NoOp("order-rows", order));
export const schemaId = order.id;
`;

const LARGE = `
import { Projection, ProjectionBinding, Schema, Stream, Topic } from "pulumi-laserdata";

const stream = new Stream("shop", { name: "shop" });
for (let n = 0; n < 250; n++) {
  const source = new Topic("t" + n, { stream, name: "events" + n });
  const schema = new Schema("s" + n, { avro: { type: "record", name: "Event" + n, fields: [{ name: "id", type: "string" }] } });
  const defaultProjection = new Projection("p" + n, { projectionId: "events" + n + ".v1", fields: ["id"], schemas: [schema] });
  new ProjectionBinding("b" + n, { source, defaultProjection });
}
`;

const LARGE_NO_OP = `${NO_OP_CLASS}
const stream = new NoOp("shop");
for (let n = 0; n < 250; n++) new NoOp("b" + n, new NoOp("t" + n, stream), new NoOp("p" + n, new NoOp("s" + n)));
`;

const npm = (cwd, ...args) => execFileSync("npm", [...args, "--loglevel=error"], { cwd, encoding: "utf8" });

/** Installs a project with a new stack, and returns the function that runs Pulumi in it. */
function install(folder, packages, program) {
  copyExample("quickstart", folder);
  const file = (name) => path.join(folder, name);
  if (program) fs.writeFileSync(file("index.ts"), program);
  const { dependencies: _, ...manifest } = JSON.parse(fs.readFileSync(file("package.json"), "utf8"));
  fs.writeFileSync(file("package.json"), JSON.stringify(manifest));
  npm(folder, "install", "--no-audit", `@pulumi/pulumi@${devDependencies["@pulumi/pulumi"]}`, ...packages);

  const options = { cwd: folder, env: { ...process.env, ...engineEnvironment(folder) }, encoding: "utf8" };
  const pulumi = (...args) => {
    const { status, stdout, stderr } = spawnSync("pulumi", [...args, "--non-interactive"], options);
    if (status !== 0) throw new Error(`pulumi ${args.join(" ")}\n${stdout}${stderr}`);
    return stdout;
  };
  pulumi("stack", "init", "dev");
  requireTypeCheck(file("index.ts"), pulumi);
  return pulumi;
}

function requireTypeCheck(program, pulumi) {
  const source = fs.readFileSync(program, "utf8");
  fs.writeFileSync(program, `${source}\nexport const mistyped: number = "";\n`);
  try {
    pulumi("preview");
  } catch (error) {
    if (!error.message.includes("TS2322")) throw error;
    return fs.writeFileSync(program, source);
  }
  throw new Error("A preview passed with a type error, so it would not measure the type check.");
}

function compare(title, summary, projects, target = TARGET) {
  const time = (pulumi) => {
    const start = performance.now();
    const printed = pulumi("preview");
    if (!printed.includes(summary)) throw new Error(`The preview does not say "${summary}":\n${printed}`);
    return (performance.now() - start) / 1000;
  };
  const pairs = Array.from({ length: RUNS }, () => projects.map(time));
  const [real, idle] = [0, 1].map((side) => pairs.map((pair) => pair[side]).sort((a, b) => a - b)[RUNS >> 1]);
  const verdict =
    target === "none" ? "no target" : `target: at most ${target}, ${real / idle <= target ? "met" : "MISSED"}`;
  console.log(
    `${title}: ${real.toFixed(2)} s against ${idle.toFixed(2)} s, ${(real / idle).toFixed(2)} times (${verdict})`,
  );
}

function measure(scratch) {
  const packed = npm(ROOT, "pack", "--pack-destination", scratch).trim().split("\n").at(-1);
  const folders = ["quickstart", "no-op"].map((name) => path.join(scratch, name));
  const projects = [install(folders[0], [path.join(scratch, packed)]), install(folders[1], [], NO_OP)];
  console.log(`The quickstart's preview against a no-op program's, medians of ${RUNS}`);
  compare("A new stack", "6 to create", projects);
  for (const pulumi of projects) pulumi("up", "--yes", "--skip-preview");
  compare("A deployed stack", "6 unchanged", projects);
  for (const [side, program] of [LARGE, LARGE_NO_OP].entries()) {
    projects[side]("stack", "init", "large");
    projects[side]("config", "set", "laserdata:url", "file://.laserdata-large");
    fs.writeFileSync(path.join(folders[side], "index.ts"), program);
  }
  compare("A new stack of 1,000 resources", "1002 to create", projects, "none");
}

forgetAmbientSettings();
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "laserdata-bench-")));
try {
  const folders = engineEnvironment(scratch).PATH.split(path.delimiter);
  if (folders.some((folder) => fs.existsSync(path.join(folder, HOST)))) measure(scratch);
  else
    console.log(
      `NOT MEASURED: ${HOST} is not on PATH, and \`make tools\` does not build it. ` +
        "It comes with an installed Pulumi (https://www.pulumi.com/docs/install/).",
    );
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
