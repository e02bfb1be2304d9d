// A large stack on both adapters, beside no-op providers given the same program. It takes about half an hour.
// `node bench/stack.js large small checkpoints delay profile` names the parts to run; RUNS and ADAPTERS narrow them.
const { execFileSync } = require("node:child_process");
const path = require("node:path");

const RUNS = Number(process.env.RUNS ?? 5);
const ADAPTERS = (process.env.ADAPTERS ?? "dynamic,plugin").split(",");
const RATIOS = { create: 1.5, preview: 1.25, up: 1.25, refresh: 1.25, destroy: 1.5 };
const operations = Object.keys(RATIOS);

function round(options) {
  const args = [path.join(__dirname, "stack/round.js"), JSON.stringify(options)];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }));
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const verdict = (met) => (met ? "met" : "MISSED");

/** Ours and the no-op provider's rounds take turns, so that a slow spell of the machine hits both. */
function compare(title, options, runs, judge) {
  for (const adapter of ADAPTERS) {
    const pairs = Array.from({ length: runs }, () => [false, true].map((noOp) => round({ ...options, adapter, noOp })));
    console.log(`\n${title}, ${adapter}, median of ${runs}`);
    for (const name of options.operations) {
      const figure = (side, key) => median(pairs.map((pair) => pair[side][name][key]));
      const [ours, idle] = [figure(0, "seconds"), figure(1, "seconds")];
      const peak = Math.max(...pairs.map(([one]) => one[name].megabytes));
      console.log(
        `  ${name.padEnd(8)} ${ours.toFixed(2)} s, no-op ${idle.toFixed(2)} s: ${judge(name, ours, idle)}; ` +
          `${figure(0, "requests")} requests; provider CPU ${figure(0, "cpu").toFixed(1)} s, no-op ${figure(1, "cpu").toFixed(1)} s; ` +
          `peak ${peak.toFixed(0)} MB (under 250: ${verdict(peak < 250)})`,
      );
    }
    console.log(
      `  state    ${pairs[0].map((side) => Math.round(side.create.state / options.size)).join(" bytes a resource, no-op ")}`,
    );
  }
}

const within = (limit, ours, idle) =>
  `${(ours / idle).toFixed(2)} times (within ${limit}: ${verdict(ours / idle <= limit)})`;

const parts = {
  large: () =>
    compare("1,000 resources", { size: 1000, operations }, RUNS, (name, ...times) => within(RATIOS[name], ...times)),
  small: () =>
    compare(
      "100 resources",
      { size: 100, operations },
      RUNS,
      (_, ours, idle) => `${(ours - idle).toFixed(2)} s more (within 1: ${verdict(ours - idle <= 1)})`,
    ),
  checkpoints: () =>
    compare(
      "1,000 resources with checkpoints",
      { size: 1000, operations: ["create"], checkpoints: true },
      1,
      (_, ...times) => within(1.25, ...times),
    ),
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
