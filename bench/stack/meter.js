// Preloaded into the provider, which keeps a file up to date with what it has used, since the engine may kill it.
const { saveReading } = require("./reading");

let requests = 0;
require("node:diagnostics_channel").subscribe("http.client.request.start", () => requests++);

function record() {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  saveReading({ megabytes: maxRSS / 1024, cpu: (userCPUTime + systemCPUTime) / 1e6, requests });
}

record();
setInterval(record, 100).unref();
process.on("exit", record);
