/** Chooses the edits, the faults, and the adapter and dialect that each case meets. */
export const SEED = Number(process.env.LASERDATA_TEST_SEED ?? 1);

/** The seeds of this run: `SEED`, and with LASERDATA_TEST_ROUNDS as many of those after it. */
export const seeds = Array.from({ length: Number(process.env.LASERDATA_TEST_ROUNDS ?? 1) }, (_, round) => SEED + round);

export const nth = <T>(items: readonly T[], n: number): T => items[n % items.length]!;

/** The settings of the run that docs/recovery.md prescribes after a crash. */
export const RECOVERY = { args: ["--refresh"], env: { LASERDATA_ADOPT: "true" } };
