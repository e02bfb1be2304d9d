// Prints the counts in the report of `jest --json`, and fails unless tests ran and none failed.
const { readFileSync } = require("node:fs");

const report = JSON.parse(readFileSync(process.argv[2], "utf8") || "{}");
const count = (...keys) => keys.reduce((sum, key) => sum + (report[key] ?? 0), 0);

const passed = count("numPassedTests");
// A file that does not load has no tests to count, so it counts as one failure.
const failed = count("numFailedTests", "numRuntimeErrorTestSuites");
const skipped = count("numPendingTests", "numTodoTests");
if (skipped > 0) console.log(`${skipped} skipped`);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = passed > 0 && failed === 0 ? 0 : 1;
