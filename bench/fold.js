// The provider's first read of plain Iggy: polling, decoding and folding the whole control topic, in a new process.
const assert = require("node:assert");
const { COMMANDS, OBJECTS, report, withControlLog } = require("./support/control-log");

async function fold() {
  const { openDeployment, resolveSettings } = require("../dist/provider/registry");
  const deployment = openDeployment(resolveSettings({}));
  const { shared } = deployment;
  const lists = [await shared.schemas(), await shared.projections(), await shared.bindings()];
  console.log(lists.map(({ length }) => length).join());
  await deployment.close();
}

async function main(measure) {
  const result = await measure(__filename, "fold");
  assert.equal(result.last, [OBJECTS, OBJECTS, OBJECTS].join());
  report(`fold of ${COMMANDS} commands into ${3 * OBJECTS} objects`, result, { seconds: 3, megabytes: 200 });
}

if (process.argv[2] === "fold") fold();
else withControlLog(main);
