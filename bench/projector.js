// The local projector on JSON records, from a data folder to its SQLite table.
// Each run is a process of its own, so that its peak memory is the projector's.
const { execFileSync } = require("node:child_process");
const { mkdtempSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { createIggy } = require("../dist/provider/iggy");
const { openLocal } = require("../dist/provider/local");

const RECORDS = 100_000;
const TARGET_SECONDS = 10;
const LARGER = 4;
const FLAT = 1.25;
const FIELDS = ["order", "customer", "sku", "quantity", "amount_cents", "at_micros"];
const source = { stream: "shop", topic: "orders" };

async function open(data) {
  const local = await openLocal({ data });
  return { local, iggy: createIggy({ url: "http://local.invalid", fetch: local.fetch }) };
}

async function fill(data, records) {
  const { local, iggy } = await open(data);
  const post = (path, body) => iggy.request({ method: "POST", path: `/agdx/${path}`, body });
  await iggy.createStream(source.stream);
  await iggy.createTopic(source, { partitions: 1, compression: "none", options: {} });
  const extraction = { fields: FIELDS.map((name) => ({ name, pointer: `/${name}` })), inline_payload: true };
  const id = "order.v1";
  await post("projections", {
    id,
    name: id,
    version: 1,
    content_type: "json",
    extraction,
    inline_payload_default: true,
  });
  await post("bindings", { source, allowed_projections: [id], default_projection: id });
  for (let start = 0; start < records; start += 5000) {
    const messages = Array.from({ length: 5000 }, (_, at) => {
      const n = start + at;
      const order = { order: `o-${n}`, customer: `c-${n % 977}`, sku: `sku-${n % 53}`, quantity: 1 + (n % 5) };
      const record = { ...order, amount_cents: (n * 37) % 100_000, at_micros: 1.7e15 + n, note: "leave at the door" };
      return { payload: Buffer.from(JSON.stringify(record)) };
    });
    await iggy.send(source, { kind: "balanced" }, messages);
  }
  await local.close();
}

async function project(data) {
  const { local } = await open(data);
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  await local.catchUp();
  const seconds = (performance.now() - started) / 1000;
  const { user, system } = process.cpuUsage(cpu);
  const peakMb = process.resourceUsage().maxRSS / 1024;
  await local.close();
  const Database = require("libsql");
  const { rows } = new Database(join(data, "rows-embedded.db")).prepare("SELECT count(*) AS rows FROM orders").get();
  console.log(JSON.stringify({ rows, seconds, cpuSeconds: (user + system) / 1e6, peakMb }));
}

function measure(records) {
  const data = mkdtempSync(join(tmpdir(), "projector-"));
  const step = (name) =>
    execFileSync(process.execPath, [__filename, name, data, String(records)], { encoding: "utf8" });
  try {
    step("fill");
    const result = JSON.parse(step("project"));
    if (result.rows !== records) throw new Error(`${records} records gave ${result.rows} rows`);
    const { seconds, cpuSeconds, peakMb } = result;
    console.log(
      `${records} records: ${seconds.toFixed(2)} s (CPU ${cpuSeconds.toFixed(2)} s), peak ${peakMb.toFixed(0)} MB`,
    );
    return result;
  } finally {
    rmSync(data, { recursive: true, force: true });
  }
}

const [step, data, records] = process.argv.slice(2);
if (step) {
  ({ fill, project })[step](data, Number(records));
} else {
  const [base, larger] = [measure(RECORDS), measure(RECORDS * LARGER)];
  const growth = larger.peakMb / base.peakMb;
  const verdict = (met) => (met ? "met" : "MISSED");
  console.log(
    `time: ${base.seconds.toFixed(2)} s, target under ${TARGET_SECONDS} s: ${verdict(base.seconds < TARGET_SECONDS)}`,
  );
  console.log(
    `memory with ${LARGER} times the records: ${growth.toFixed(2)} times, target under ${FLAT}: ${verdict(growth < FLAT)}`,
  );
}
