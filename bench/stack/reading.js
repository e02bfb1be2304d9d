// How a script that is preloaded into the provider hands its figures to the round.
const fs = require("node:fs");

/** The engine may kill the provider at any time, so the file is replaced whole. */
function saveReading(figures) {
  const file = process.env.BENCH_METER;
  fs.writeFileSync(`${file}.new`, JSON.stringify(figures));
  fs.renameSync(`${file}.new`, file);
}

module.exports = { saveReading };
