// Finds the Pulumi CLI for the tests, the demo and the benchmarks. As a script, it fails when there is none.
const { spawnSync } = require("node:child_process");
const { existsSync, realpathSync } = require("node:fs");
const path = require("node:path");
const { devDependencies } = require("../package.json");

const OLDEST = devDependencies["@pulumi/pulumi"];
const BUILT = path.join(__dirname, "..", ".tools", "bin");
const COMPANIONS = ["pulumi-language-yaml", "pulumi-resource-pulumi-nodejs"];

function suitableIn(folder) {
  if (!existsSync(path.join(folder, "pulumi"))) return undefined;
  const command = realpathSync(path.join(folder, "pulumi"));
  if (!COMPANIONS.every((name) => existsSync(path.join(path.dirname(command), name)))) return undefined;
  const env = { ...process.env, PULUMI_SKIP_UPDATE_CHECK: "true" };
  const version = /^v(3\.\S+)/.exec(spawnSync(command, ["version"], { encoding: "utf8", env }).stdout ?? "")?.[1];
  return version && version.localeCompare(OLDEST, "en", { numeric: true }) >= 0 ? { command, version } : undefined;
}

let found;

/** The one that `make tools` built, else the first on PATH that is new enough and has its companions beside it. */
function findEngine() {
  for (const folder of [BUILT, ...process.env.PATH.split(path.delimiter)]) found ??= suitableIn(folder);
  if (found) return found;
  throw new Error(
    `There is no Pulumi ${OLDEST} or later on PATH, and none in .tools/bin. Install it (https://www.pulumi.com/docs/install/), ` +
      "or install Go (https://go.dev/dl/) so that `make tools` can build it.",
  );
}

module.exports = { findEngine };

if (require.main === module) {
  try {
    const { command, version } = findEngine();
    console.log(`Pulumi ${version}: ${command}`);
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
