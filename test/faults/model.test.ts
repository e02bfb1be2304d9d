import fc from "fast-check";
import { expectClean, programOf, world } from "../lifecycle/world";
import { adapters, dialects, succeeded } from "../support";
import { applied, commits, declarationsOf, needsAdoption, START } from "./design";
import { nth, seeds } from "./seed";
import { expectConverged, survey } from "./survey";

/** Few, because each costs two engine operations. simulation.test.ts takes the same edits much further. */
const COMMITS = 4;

const cases = seeds.flatMap((seed) =>
  adapters.map((adapter, index) => ({ seed, adapter, index, dialect: nth(dialects, seed + index) })),
);

test.each(cases)(
  "after each random edit the deployment equals the program and a preview is empty ($adapter, $dialect, seed $seed)",
  async ({ seed, adapter, index, dialect }) => {
    const { deployment, stack } = await world(adapter, { dialect });
    let design = START;
    let before = await survey(deployment.config);
    for (const commit of fc.sample(commits, { seed: seed * adapters.length + index, numRuns: COMMITS })) {
      design = applied(design, commit);
      const program = declarationsOf(design, dialect);
      succeeded(await stack.up(programOf(program), { env: { LASERDATA_ADOPT: String(needsAdoption(commit)) } }));
      before = await expectConverged(deployment.config, before, program);
      await expectClean(stack, program);
    }
  },
);
