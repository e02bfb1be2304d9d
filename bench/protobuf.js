// Protobuf checks: a warm check loads both files, compiles their descriptors and compares them in both directions.
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const { join, resolve } = require("node:path");

const scratch = fs.mkdtempSync(join(tmpdir(), "bench-protobuf-"));
process.env.LASERDATA_CACHE_DIR = join(scratch, "cache");
const { format, loadProtobuf } = require("../dist/provider/schemas/protobuf");

async function check(...declarations) {
  const [previous, next] = (await Promise.all(declarations.map((item) => loadProtobuf(item)))).map(format.compile);
  format.compare(previous, next, "backward");
  format.compare(previous, next, "forward");
}

async function warm(previous, next) {
  const times = [];
  for (let round = 0; round < 21; round++) {
    const start = performance.now();
    await check(previous, next);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[10];
}

function generated(name, count, line, wrap) {
  return ["int32", "string"].map((type) => {
    const file = join(scratch, `${name}-${type}.proto`);
    const body = Array.from({ length: count }, (_, index) => line(index)).join("\n");
    fs.writeFileSync(file, `syntax = "proto3";\n${wrap(body, type)}`);
    return { file, messageType: "M0" };
  });
}

const wide = (count) =>
  generated(
    `wide${count}`,
    count,
    (at) => `string f${at} = ${at + 2};`,
    (body, type) => `message M0 { ${type} a = 1; ${body} }`,
  );
const shared = (count) =>
  generated(
    "shared",
    count,
    (at) => `message M${at} { M${at + 1} a = 1; M${at + 1} b = 2; M0 c = 3; }`,
    (body, type) => `${body} message M${count} { ${type} a = 1; }`,
  );

async function main() {
  const row = (name, value, target) => console.log(`${name.padEnd(50)} ${value.padStart(10)}   ${target}`);
  const file = resolve(__dirname, "../../shared/data/opentelemetry-proto/opentelemetry/proto/metrics/v1/metrics.proto");
  if (fs.existsSync(file)) {
    const metrics = { file, messageType: "opentelemetry.proto.metrics.v1.MetricsData" };
    row("OpenTelemetry metrics, warm", `${(await warm(metrics, metrics)).toFixed(1)} ms`, "target: under 100 ms");
  } else console.log("OpenTelemetry metrics: skipped, ../shared/data/opentelemetry-proto is absent");
  const [small, large] = [await warm(...wide(500)), await warm(...wide(5000))];
  row("5,000 fields against 500", `${(large / small).toFixed(1)} times`, "target: under 15 times");
  row(
    "200 recursive messages with 2^200 paths, warm",
    `${(await warm(...shared(200))).toFixed(1)} ms`,
    "target: under 100 ms",
  );
}

main().finally(() => fs.rmSync(scratch, { recursive: true, force: true }));
