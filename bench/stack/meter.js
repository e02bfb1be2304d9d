// Preloaded into the provider, which keeps a file up to date with what it has used, since the engine may kill it.
const fs = require("node:fs");

let requests = 0;
require("node:diagnostics_channel").subscribe("http.client.request.start", () => requests++);

function record() {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const usage = { megabytes: maxRSS / 1024, cpu: (userCPUTime + systemCPUTime) / 1e6, requests };
  fs.writeFileSync(`${process.env.BENCH_METER}.new`, JSON.stringify(usage));
  fs.renameSync(`${process.env.BENCH_METER}.new`, process.env.BENCH_METER);
}

record();
setInterval(record, 100).unref();
process.on("exit", record);
