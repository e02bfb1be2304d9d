// A scratch Pulumi project that uses this checkout and runs inline, so it needs no Node language host and no account.
const fs = require("node:fs");
const path = require("node:path");
const { findEngine } = require("./engine");

const ROOT = path.join(__dirname, "..");
const LEFT_BEHIND = /^(node_modules|\.laserdata|package-lock\.json)$/;

/** Copies an example into `folder`, without what running it by hand may have left there. */
function copyExample(example, folder) {
  const filter = (source) => !LEFT_BEHIND.test(path.basename(source));
  fs.cpSync(path.join(ROOT, "examples", example), folder, { recursive: true, filter });
}

/** Stands in for `npm install`. */
function linkPackages(folder) {
  const modules = path.join(folder, "node_modules");
  fs.rmSync(modules, { recursive: true, force: true });
  fs.mkdirSync(path.join(modules, ".bin"), { recursive: true });
  fs.symlinkSync(ROOT, path.join(modules, "pulumi-laserdata"));
  for (const name of ["@pulumi", "zod"])
    fs.symlinkSync(path.join(ROOT, "node_modules", name), path.join(modules, name));
  for (const [name, file] of Object.entries(require("../package.json").bin)) {
    fs.chmodSync(path.join(ROOT, file), 0o755);
    fs.symlinkSync(path.join(ROOT, file), path.join(modules, ".bin", name));
  }
}

/** Removes the caller's own Pulumi and LaserData settings, which could point a scratch project at something real. */
function forgetAmbientSettings() {
  for (const name of Object.keys(process.env)) {
    if (/^(PULUMI|LASERDATA)_/.test(name) && !name.startsWith("LASERDATA_TEST_")) delete process.env[name];
  }
}

/** The environment in which the engine keeps its state and its home under `folder`, and downloads nothing. */
function engineEnvironment(folder) {
  return {
    PATH: [path.dirname(findEngine().command), process.env.PATH].join(path.delimiter),
    PULUMI_BACKEND_URL: `file://${folder}`,
    PULUMI_HOME: path.join(folder, ".pulumi-home"),
    PULUMI_CONFIG_PASSPHRASE: "",
    PULUMI_SKIP_UPDATE_CHECK: "true",
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
    PULUMI_DISABLE_REGISTRY_RESOLVE: "true",
  };
}

/** A new stack of the project in `folder`, whose program is the function. */
async function openInlineStack(folder, program) {
  const { LocalWorkspace, Stack } = require("@pulumi/pulumi/automation");
  forgetAmbientSettings();
  linkPackages(folder);
  const envVars = engineEnvironment(folder);
  // The Automation API looks for the CLI on this process's own PATH.
  process.env.PATH = envVars.PATH;
  return Stack.create("dev", await LocalWorkspace.create({ workDir: folder, program, envVars }));
}

/**
 * Runs a TypeScript file, and the project's files that it imports, and returns its exports. Nothing is cached between
 * calls: a cached program would register no resource, and the engine would delete them all.
 */
function runEntry(entry, requirePackage = require, loaded = new Map()) {
  const file = [`${entry}.ts`, entry].find((candidate) => fs.existsSync(candidate)) ?? entry;
  if (loaded.has(file)) return loaded.get(file);
  const source = fs.readFileSync(file, "utf8");
  if (file.endsWith(".json")) return JSON.parse(source);
  const { code } = require("@swc/core").transformSync(source, {
    swcrc: false,
    jsc: { parser: { syntax: "typescript" }, target: "es2022" },
    module: { type: "commonjs" },
  });
  const folder = path.dirname(file);
  const load = (name) =>
    name.startsWith(".") ? runEntry(path.join(folder, name), requirePackage, loaded) : requirePackage(name);
  const exported = {};
  loaded.set(file, exported);
  // Not node:vm, which under jest compiles in another realm, where Pulumi's `instanceof Array` takes a list for an object.
  new Function("exports", "require", "__dirname", `${code}\n//# sourceURL=${file}`)(exported, load, folder);
  return { ...exported };
}

module.exports = {
  ROOT,
  copyExample,
  engineEnvironment,
  forgetAmbientSettings,
  linkPackages,
  openInlineStack,
  runEntry,
};
