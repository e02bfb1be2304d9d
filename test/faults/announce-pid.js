// Preloaded into each provider that a test's engine starts, so that the test kills those processes and no other.
require("node:fs").appendFileSync(process.env.PROVIDER_PIDS, `${process.pid}\n`);
