// Schema checks in all three formats. A check reads the old and the edited file, compiles and fingerprints both, and
// compares them in both directions.
const { execFileSync } = require("node:child_process");
const { subscribe } = require("node:diagnostics_channel");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const { join, resolve } = require("node:path");
const { loadSchema } = require("../dist/provider/schemas");

const DATA = resolve(__dirname, "../../shared/data");
const ROUNDS = 21;
// The CloudEvents schema is draft-07, and differs from 2020-12 only in this line and the name of its definitions.
const DRAFT_07 = /"\$schema": "[^"]*draft-07[^"]*",/;

const range = (count) => Array.from({ length: count }, (_, index) => index);
const avroRecord = (name, fields) => ({ type: "record", name, fields: fields.map(([name, type]) => ({ name, type })) });
const jsonObject = (fields) => ({ type: "object", properties: Object.fromEntries(fields) });
const jsonType = (edited) => ({ type: edited ? "string" : "integer" });
const protoType = (edited) => (edited ? "string" : "int32");

// `wide` has that many fields, and every tenth is edited. In `shared`, each of that many types uses the one before it
// twice, and the innermost is edited.
const FORMATS = {
  avro: {
    extension: "avsc",
    wide: (count, edited) =>
      avroRecord(
        "Top",
        range(count).map((at) => [`f${at}`, edited && at % 10 === 0 ? "string" : "int"]),
      ),
    shared: (count, edited) =>
      avroRecord(
        "Top",
        range(count).map((at) => {
          const fields =
            at === 0 ? [["leaf", edited ? "string" : "int"]] : ["a", "b"].map((name) => [name, `T${at - 1}`]);
          return [`t${at}`, avroRecord(`T${at}`, fields)];
        }),
      ),
  },
  "json-schema": {
    extension: "json",
    wide: (count, edited) => jsonObject(range(count).map((at) => [`f${at}`, jsonType(edited && at % 10 === 0)])),
    shared: (count, edited) => ({
      $ref: `#/$defs/T${count - 1}`,
      $defs: Object.fromEntries(
        range(count).map((at) => [
          `T${at}`,
          jsonObject(
            at === 0 ? [["leaf", jsonType(edited)]] : ["a", "b"].map((name) => [name, { $ref: `#/$defs/T${at - 1}` }]),
          ),
        ]),
      ),
    }),
  },
  protobuf: {
    extension: "proto",
    wide: (count, edited) => {
      const fields = range(count).map((at) => `${protoType(edited && at % 10 === 0)} f${at} = ${at + 1};`);
      return `syntax = "proto3"; message Top { ${fields.join("\n")} }`;
    },
    shared: (count, edited) => {
      const body = (at) => (at === 0 ? `${protoType(edited)} leaf = 1;` : `T${at - 1} a = 1; T${at - 1} b = 2;`);
      const messages = range(count).map((at) => `message T${at} { ${body(at)} }`);
      return `syntax = "proto3"; message Top { T${count - 1} top = 1; } ${messages.join("\n")}`;
    },
  },
};

function saved(scratch, name, content) {
  fs.writeFileSync(join(scratch, name), typeof content === "string" ? content : JSON.stringify(content));
  return join(scratch, name);
}

/** The median CPU time. It goes round `compileSchema`, whose memory would make every round but the first free. */
async function warm(folder, files, protobuf = { messageType: "Top" }, checks = 1) {
  const { format, loadProtobuf } = require(`../dist/provider/schemas/${folder}`);
  const sourceOf = (file) =>
    loadProtobuf?.({ ...protobuf, file }) ?? { kind: folder.replace("-", "_"), schema: fs.readFileSync(file, "utf8") };
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = process.cpuUsage();
    for (let check = 0; check < checks; check++) {
      const [previous, next] = (await Promise.all(files.map(sourceOf))).map((source) => format.compile(source));
      const verdicts = ["backward", "forward"].map((direction) => format.compare(previous, next, direction).verdict);
      if (!verdicts.includes("breaking")) throw new Error(`The edit in ${files[1]} was not found.`);
    }
    const { user, system } = process.cpuUsage(start);
    rounds.push((user + system) / 1000 / checks);
  }
  return rounds.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)];
}

const ms = (time) => `${time.toFixed(1)} ms`;
const print = (what, figure, target) => console.log(`${what.padEnd(64)} ${figure.padEnd(30)} target: ${target}`);

async function largest(scratch) {
  const otel = join(DATA, "opentelemetry-proto");
  const cases = [
    ["avro", join(DATA, "avro-avsc/lang/c++/jsonschemas/large_schema.avsc"), '"long"', '"boolean"'],
    ["json-schema", join(DATA, "cloudevents/cloudevents.json"), '"minLength": 1', '"minLength": 2'],
    [
      "protobuf",
      join(otel, "opentelemetry/proto/metrics/v1/metrics.proto"),
      "string unit = 3",
      "double unit = 3",
      { messageType: "opentelemetry.proto.metrics.v1.MetricsData", importPaths: [otel] },
    ],
  ];
  for (const [folder, file, from, to, protobuf] of cases) {
    if (!fs.existsSync(file)) {
      console.log(`${folder}: the largest public schema is skipped, since ${file} is absent`);
      continue;
    }
    const text = fs
      .readFileSync(file, "utf8")
      .replace(DRAFT_07, "")
      .replaceAll(/definitions(?=["/])/g, "$$defs");
    const original = protobuf ? file : saved(scratch, `original.${FORMATS[folder].extension}`, text);
    const edited = saved(scratch, `largest.${FORMATS[folder].extension}`, text.replace(from, to));
    const what = `${folder}: the largest public schema, ${Math.round(text.length / 1024)} KiB`;
    print(what, ms(await warm(folder, [original, edited], protobuf)), "under 100 ms");
  }
}

function generated(scratch, folder, kind, size, checks) {
  const { extension, [kind]: make } = FORMATS[folder];
  const files = [false, true].map((edited) =>
    saved(scratch, `${kind}${size}${edited}.${extension}`, make(size, edited)),
  );
  return warm(folder, files, undefined, checks);
}

async function tenfold(scratch, folder, kind, size, what) {
  // The larger goes first, so that the smaller is not timed on colder code. A round of the smaller has ten
  // checks, since the median of rounds too short to collect garbage would charge that to the larger alone.
  const large = await generated(scratch, folder, kind, 10 * size);
  const small = await generated(scratch, folder, kind, size, 10);
  print(`${folder}: ${what}`, `${ms(small)}, ${ms(large)}: ${(large / small).toFixed(1)}x`, "under 15x");
}

/** Loads a .proto in a process of its own, as each preview does, and counts the compilers that it starts. */
function compilerRuns(file) {
  return Number(execFileSync(process.execPath, [__filename, file], { encoding: "utf8" }));
}

async function countCompilers(file) {
  let runs = 0;
  subscribe("child_process", () => runs++);
  await loadSchema({ file, protobuf: { messageType: "Top" } });
  console.log(String(runs));
}

async function main() {
  const scratch = fs.mkdtempSync(join(tmpdir(), "bench-schemas-"));
  process.env.LASERDATA_CACHE_DIR = join(scratch, "cache");
  try {
    console.log(`CPU time of a warm check, the median of ${ROUNDS} rounds`);
    await largest(scratch);
    for (const folder of Object.keys(FORMATS)) {
      await tenfold(scratch, folder, "wide", 1000, "1,000 and 10,000 fields");
      await tenfold(scratch, folder, "shared", 15, "15 and 150 shared types (2^149 ways to the edit)");
    }
    const runs = [false, false, true].map((edited) =>
      compilerRuns(saved(scratch, "cached.proto", FORMATS.protobuf.wide(7, edited))),
    );
    print("protobuf: compiler runs when new, unchanged, edited", runs.join(", "), "1, 0, 1");
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

void (process.argv[2] ? countCompilers(process.argv[2]) : main());
