// The quickstart's `up` beside that of as many dynamic resources that do nothing, with the same dependencies.
// Each run is a new process on a new stack, so both pay for loading their program and their provider.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const path = require("node:path");
const { copyExample, openInlineStack, runEntry } = require("../tools/project");

const RUNS = Number(process.env.RUNS ?? 5);
const TARGET = 2;

const NO_OP = `
import * as pulumi from "@pulumi/pulumi";

const provider = { async create(inputs: { name: string }) { return { id: inputs.name, outs: inputs }; } };
const noOp = (name: string, ...after: pulumi.CustomResource[]) =>
  new (pulumi.dynamic.Resource as any)(provider, name, { name, after: after.map((resource) => resource.id) });

const order = noOp("order");
noOp("binding", noOp("orders", noOp("shop")), noOp("order-rows", order));
export const schemaId = order.id;
`;

async function timeOneUp(which) {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "laserdata-bench-"));
  try {
    copyExample("quickstart", folder);
    if (which === "no-op") fs.writeFileSync(path.join(folder, "index.ts"), NO_OP);
    const stack = await openInlineStack(folder, async () => runEntry(path.join(folder, "index")));
    const start = performance.now();
    let end;
    // The Automation API goes on to read the outputs and the history, which is no part of an `up`.
    stack.workspace.postCommandCallback = async () => void (end ??= performance.now());
    const { summary } = await stack.up();
    console.log(JSON.stringify({ ms: end - start, created: summary.resourceChanges.create }));
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

function compare() {
  const run = (which) => JSON.parse(execFileSync(process.execPath, [__filename, which], { encoding: "utf8" }));
  const pairs = Array.from({ length: RUNS }, () => [run("quickstart"), run("no-op")]);
  if (pairs.some(([real, idle]) => real.created !== idle.created)) throw new Error("The programs differ in size.");
  const median = (side) => pairs.map((pair) => pair[side].ms).sort((a, b) => a - b)[Math.floor(RUNS / 2)];
  const ratio = median(0) / median(1);
  console.log(`quickstart up   ${median(0).toFixed(0)} ms (median of ${RUNS}, local deployment)`);
  console.log(`no-op up        ${median(1).toFixed(0)} ms`);
  console.log(`ratio           ${ratio.toFixed(2)} (target: under ${TARGET}, ${ratio < TARGET ? "met" : "MISSED"})`);
}

if (process.argv[2]) timeOneUp(process.argv[2]);
else compare();
