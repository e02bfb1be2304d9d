// `pulumi-laserdata log` over the whole control topic, into a pipe.
const assert = require("node:assert");
const { CLI, COMMANDS, report, withControlLog } = require("./support/control-log");

withControlLog(async (measure) => {
  for (const args of [["log"], ["log", "--json"]]) {
    const result = await measure(CLI, ...args);
    assert.equal(result.lines, COMMANDS);
    report(`${args.join(" ")} of ${COMMANDS} commands`, result, { seconds: 5, megabytes: 150 });
  }
});
