// The CPU time of loading each entry point, as bundled and as the separate modules that the compiler writes.
const { execFileSync } = require("node:child_process");
const { join } = require("node:path");

const ROOT = join(__dirname, "..");
const ROUNDS = 15;

/** The bundled file, the module, and what the process has loaded or must load in any case. */
const ENTRIES = [
  ["index", "sdk/index", ["@pulumi/pulumi"]],
  ["plugin", "sdk/plugin", ["@pulumi/pulumi"]],
  ["client", "sdk/client/index", []],
  ["runtime", "provider/dynamic/runtime", ["@pulumi/pulumi"]],
  ["provider", "provider/plugin/main", ["@grpc/grpc-js"]],
  ["cli", "cli/main", []],
];

/** The two commands print their usage, since they get no arguments. */
function cpuMs(file, given) {
  const script = `
    ${JSON.stringify(given)}.forEach((name) => require(name));
    const before = process.cpuUsage();
    require("./dist/${file}.js");
    const { user, system } = process.cpuUsage(before);
    console.log((user + system) / 1000);
    process.exit(0);`;
  return Number(execFileSync(process.execPath, ["-e", script], { cwd: ROOT, encoding: "utf8", stdio: "pipe" }));
}

console.log(`CPU time of loading, beyond Pulumi and gRPC, medians of ${ROUNDS}`);
for (const [name, source, given] of ENTRIES) {
  const pairs = Array.from({ length: ROUNDS }, () => [cpuMs(`bundle/${name}`, given), cpuMs(source, given)]);
  const [bundled, apart] = [0, 1].map((side) => pairs.map((pair) => pair[side]).sort((a, b) => a - b)[ROUNDS >> 1]);
  console.log(`${name.padEnd(9)} ${bundled.toFixed(0).padStart(4)} ms bundled, ${apart.toFixed(0)} ms as modules`);
}
