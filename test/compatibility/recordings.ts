import * as fs from "node:fs";
import { join } from "node:path";
import { adapters, openStack, succeeded, type AdapterName, type Program, type TestStack } from "../support";

// A folder for each release: its program, its project's files, a state for each adapter, and the one local deployment
// that both states belong to. To record a release, give it a folder with the first two and set LASERDATA_TEST_RECORD
// to its name.
const FIXTURES = join(__dirname, "fixtures");
const DATA = "deployment";
const QUERY = "?backend=warehouse:columnar";

export const releases = fs.readdirSync(FIXTURES).filter((name) => /^\d/.test(name));

export const programOf =
  (release: string, adapter: AdapterName): Program =>
  (laserdata) =>
    require(join(FIXTURES, release, "program.js"))(laserdata, adapter);

export const configOf = (stack: TestStack) => ({ url: `file://${join(stack.folder, DATA)}${QUERY}` });

async function project(release: string, adapter: AdapterName): Promise<TestStack> {
  const stack = await openStack({ adapter, config: { url: `file://${DATA}${QUERY}` } });
  fs.cpSync(join(FIXTURES, release, "project"), stack.folder, { recursive: true });
  return stack;
}

/** A stack as that release left it, with a copy of its deployment. */
export async function restored(release: string, adapter: AdapterName, edit = (text: string) => text) {
  const stack = await project(release, adapter);
  const recorded = edit(fs.readFileSync(join(FIXTURES, release, `${adapter}.json`), "utf8"));
  stack.write({ "recorded.json": recorded });
  succeeded(await stack.cli(["stack", "import", "--file", "recorded.json"]));
  return stack;
}

export async function record(release: string): Promise<void> {
  const data = join(FIXTURES, release, "project", DATA);
  if (fs.existsSync(data)) throw new Error(`Release ${release} is recorded already, and a recording never changes.`);
  for (const adapter of adapters) {
    const stack = await project(release, adapter);
    succeeded(await stack.up(programOf(release, adapter)));
    const { version, checkpoint } = JSON.parse(stack.stateText());
    // These two hold paths of the recording machine, and only the engine reads them.
    const resources = checkpoint.latest.resources.map(({ sourcePosition, stackTrace, ...resource }) => resource);
    const state = { version, deployment: { manifest: checkpoint.latest.manifest, resources } };
    fs.writeFileSync(join(FIXTURES, release, `${adapter}.json`), `${JSON.stringify(state, null, 2)}\n`);
    fs.rmSync(data, { recursive: true, force: true });
    const { default: Libsql } = await import("libsql");
    const log = new Libsql(join(stack.folder, DATA, "log.db"));
    fs.mkdirSync(data);
    log.prepare("VACUUM INTO ?").run(join(data, "log.db"));
    log.close();
  }
}
