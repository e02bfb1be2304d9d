// One new stack taken through some operations, in a process of its own. Prints the seconds and the provider's usage.
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const path = require("node:path");
const { loadSchema } = require("../../dist/provider/schemas");
const { mainTarget } = require("../../dist/provider/wire");
const { openInlineStack, ROOT } = require("../../tools/project");
const { declare, FIELDS, groups, schemaSource, writeSchemaFiles } = require("./program");
const { replay } = require("./replayer");
const { withServer } = require("./server");

// With `recordings`, a folder, our provider writes its requests there, and a no-op round sends them beside its own work.
const options = JSON.parse(process.argv[2]);
const { adapter, noOp, size, operations, checkpoints, profile, recordings, serve = [], parallel = 64 } = options;
const OPERATIONS = {
  create: ["up", "create"],
  preview: ["preview", "same"],
  up: ["up", "same"],
  refresh: ["refresh", "same"],
  destroy: ["destroy", "delete"],
};

/** The program keeps the real classes, and only what the engine starts as the provider is swapped. */
function swapInNoOp(folder) {
  const [stub, bin] = ["pulumi-laserdata", ".bin/pulumi-resource-laserdata"].map((name) =>
    path.join(folder, "node_modules", name),
  );
  for (const link of [stub, bin]) fs.unlinkSync(link);
  fs.mkdirSync(stub);
  fs.symlinkSync(path.join(__dirname, "no-op-runtime.js"), path.join(stub, "runtime.js"));
  fs.symlinkSync(path.join(__dirname, "no-op-plugin.js"), bin);
}

async function throughPulumi(folder, env) {
  const plugins = adapter === "plugin" ? { providers: [{ name: "laserdata", path: "node_modules/.bin" }] } : undefined;
  fs.writeFileSync(path.join(folder, "Pulumi.yaml"), JSON.stringify({ name: "bench", runtime: "yaml", plugins }));
  const laserdata = require(path.join(ROOT, "dist/bundle", adapter === "plugin" ? "plugin" : "index"));
  const stack = await openInlineStack(folder, async () => declare(laserdata, size));
  if (noOp) swapInNoOp(folder);
  const meter = path.join(folder, "meter.json");
  const preloads = [profile ? "profiler.js" : "meter.js", ...(recordings && !noOp ? ["recorder.js"] : [])];
  Object.assign(stack.workspace.envVars, env, {
    PULUMI_SKIP_CHECKPOINTS: String(!checkpoints),
    NODE_OPTIONS: preloads.map((file) => `--require ${JSON.stringify(path.join(__dirname, file))}`).join(" "),
    BENCH_METER: meter,
  });

  const results = {};
  for (const name of operations) {
    const [method, step] = OPERATIONS[name];
    const recording = recordings && path.join(recordings, `${name}.jsonl`);
    if (recording) stack.workspace.envVars.BENCH_RECORDING = recording;
    const start = performance.now();
    const replayed = recording && noOp ? replay(recording, env.LASERDATA_URL).then(() => performance.now()) : 0;
    let end;
    // The Automation API goes on to read the outputs and the history, which is no part of the operation.
    stack.workspace.postCommandCallback = async () => void (end ??= performance.now());
    const result = await stack[method]({ parallel });
    end = Math.max(end, await replayed);
    const counts = result.changeSummary ?? result.summary.resourceChanges;
    if (counts[step] !== size + 1) throw new Error(`${name} did ${JSON.stringify(counts)}, not ${size} times ${step}.`);
    const state = fs.statSync(path.join(folder, ".pulumi/stacks/bench/dev.json")).size;
    results[name] = { seconds: (end - start) / 1000, state, ...JSON.parse(fs.readFileSync(meter, "utf8")) };
  }
  return results;
}

/** What teams do today: send a command, poll until it shows, send the next. */
async function inTurn(folder, deployment) {
  const iggy = await deployment.iggy();
  process.chdir(folder);
  const start = performance.now();
  for (const n of groups(size)) {
    const source = { stream: "bench", topic: `events${n}` };
    const id = `events${n}.v1`;
    const declared = Object.entries(schemaSource(n)).map(([key, value]) => [
      key,
      key === "protobuf" ? value : JSON.stringify(value),
    ]);
    const extraction = { fields: FIELDS.map((name) => ({ name, pointer: `/${name}` })), inline_payload: true };
    const projection = { id, name: id, version: 1, content_type: "any", extraction, inline_payload_default: true };
    const binding = {
      source,
      allowed_projections: [id],
      default_projection: id,
      targets: [mainTarget("embedded", source.topic)],
    };
    await iggy.createTopic(source, { partitions: 1, compression: "none", options: {} });
    await deployment.apply({
      type: "RegisterSchema",
      schema: { id: n + 1, source: (await loadSchema(Object.fromEntries(declared))).source },
    });
    await deployment.apply({ type: "RegisterProjection", projection });
    await deployment.apply({ type: "ApplyBinding", binding });
  }
  return { create: { seconds: (performance.now() - start) / 1000 } };
}

const folder = fs.mkdtempSync(path.join(tmpdir(), "laserdata-bench-"));
writeSchemaFiles(folder, size);
withServer(folder, serve, (env, deployment) =>
  adapter === "script" ? inTurn(folder, deployment) : throughPulumi(folder, env),
)
  .then((results) => console.log(JSON.stringify(results)))
  .finally(() => fs.rmSync(folder, { recursive: true, force: true }));
