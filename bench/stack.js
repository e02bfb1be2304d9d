// A large stack on both adapters, beside no-op providers given the same program. It takes over an hour.
// `node bench/stack.js large huge small narrow checkpoints delay profile` names the parts to run; RUNS and ADAPTERS narrow them.
const { execFileSync } = require("node:child_process");
const { mkdtempSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const path = require("node:path");

const RUNS = Number(process.env.RUNS ?? 9);
const ADAPTERS = (process.env.ADAPTERS ?? "dynamic,plugin").split(",");
const RATIOS = { create: 1.25, preview: 1.1, up: 1.1, refresh: 1.2, destroy: 1.4 };
const REQUESTS_FOR_A_CREATE = 1.2;
const MEGABYTES = 200;
const operations = Object.keys(RATIOS);
/** The other operations make a handful of requests, and so have no floor to speak of. */
const WRITING = ["create", "destroy"];

function round(options) {
  const args = [path.join(__dirname, "stack/round.js"), JSON.stringify(options)];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }));
}

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * share)];
const median = (values) => quantile(values, 0.5);
const verdict = (met) => (met ? "met" : "MISSED");

/** The median, and the range of the middle half. */
function spread(values) {
  const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => quantile(values, share).toFixed(2));
  return `${middle} (${low} to ${high})`;
}

/**
 * A turn is a round of ours, one of the no-op provider and, for the `floor`, one of the no-op provider while the server
 * answers the requests that ours made. Each is compared with the no-op of its own turn, because a machine's speed drifts.
 */
function compare(title, { floor, ...options }, runs, judge) {
  for (const adapter of ADAPTERS) {
    const sides = [{ noOp: false }, { noOp: true }];
    const recordings = mkdtempSync(path.join(tmpdir(), "laserdata-requests-"));
    if (floor) {
      round({ ...options, adapter, recordings, operations: WRITING });
      sides.push({ noOp: true, recordings, operations: WRITING });
    }
    const turns = Array.from({ length: runs }, () => sides.map((side) => round({ ...options, ...side, adapter })));
    rmSync(recordings, { recursive: true });
    console.log(`\n${title}, ${adapter}, median of ${runs}`);
    for (const name of options.operations) {
      const figure = (side, key) => median(turns.map((turn) => turn[side][name][key]));
      const pairs = (side) => turns.map((turn) => [turn[side][name].seconds, turn[1][name].seconds]);
      const [ours, idle, requests] = [figure(0, "seconds"), figure(1, "seconds"), figure(0, "requests")];
      const [peak, idlePeak] = [0, 1].map((side) => Math.max(...turns.map((turn) => turn[side][name].megabytes)));
      const most = REQUESTS_FOR_A_CREATE * options.size;
      const figures = [
        `${ours.toFixed(2)} s, no-op ${idle.toFixed(2)} s: ${judge(name, pairs(0))}`,
        floor && WRITING.includes(name) && `floor ${spread(ratios(pairs(2)))} times`,
        `${requests} requests${name === "create" && most > 1000 ? ` (within ${most}: ${verdict(requests <= most)})` : ""}`,
        `provider CPU ${figure(0, "cpu").toFixed(1)} s, no-op ${figure(1, "cpu").toFixed(1)} s`,
        `peak ${peak.toFixed(0)} MB (under ${MEGABYTES}: ${verdict(peak < MEGABYTES)}), no-op ${idlePeak.toFixed(0)} MB`,
      ];
      console.log(`  ${name.padEnd(8)} ${figures.filter(Boolean).join("; ")}`);
    }
    const states = turns[0].slice(0, 2).map((side) => Math.round(side.create.state / options.size));
    console.log(`  state    ${states.join(" bytes a resource, no-op ")}`);
  }
}

const ratios = (pairs) => pairs.map(([ours, idle]) => ours / idle);

const within = (limit, values, unit) =>
  `${spread(values)} ${unit} (within ${limit}: ${verdict(median(values) <= limit)})`;

const byRatio = (name, pairs) => within(RATIOS[name], ratios(pairs), "times");

const byDifference = (_, pairs) =>
  within(
    1,
    pairs.map(([ours, idle]) => ours - idle),
    "s more",
  );

const parts = {
  large: () => compare("1,000 resources", { size: 1000, operations, floor: true }, RUNS, byRatio),
  // A no-change up asks the provider what a preview does.
  huge: () =>
    compare(
      "5,000 resources",
      { size: 5000, operations: operations.filter((name) => name !== "up"), floor: true },
      1,
      byRatio,
    ),
  small: () => compare("100 resources", { size: 100, operations }, Math.min(RUNS, 5), byDifference),
  // Pulumi's default is four for each core.
  narrow: () =>
    compare(
      "1,000 resources with --parallel 8",
      { size: 1000, operations: WRITING, parallel: 8, floor: true },
      Math.min(RUNS, 3),
      byRatio,
    ),
  checkpoints: () =>
    compare("1,000 resources with checkpoints", { size: 1000, operations: ["create"], checkpoints: true }, 1, byRatio),
  delay() {
    const seconds = (adapter) =>
      round({ adapter, size: 1000, operations: ["create"], serve: ["--apply-delay", "200ms"] }).create.seconds;
    const script = seconds("script");
    console.log(`\n1,000 resources with an apply delay of 200 ms, one run\n  script   ${script.toFixed(1)} s`);
    for (const adapter of ADAPTERS) {
      const ours = seconds(adapter);
      console.log(
        `  ${adapter.padEnd(8)} ${ours.toFixed(1)} s: ${(script / ours).toFixed(1)} times faster (at least 5: ${verdict(script / ours >= 5)})`,
      );
    }
  },
  profile() {
    for (const adapter of ADAPTERS) {
      console.log(`\n1,000 resources, ${adapter}: percent of the provider's busy time, one run`);
      for (const [name, { samples }] of Object.entries(round({ adapter, size: 1000, operations, profile: true }))) {
        const total = Object.values(samples).reduce((sum, count) => sum + count);
        const shares = Object.entries(samples).map(([part, count]) => `${part} ${Math.round((100 * count) / total)}`);
        console.log(`  ${name.padEnd(8)} ${shares.join(", ")}`);
      }
    }
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) parts[name]();
