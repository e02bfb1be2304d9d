// The package as users get it: packed or from git, installed outside the checkout, with nothing of ours linked in.
import { execFile } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { engineEnvironment, forgetAmbientSettings, ROOT } from "../../tools/project";
import { blocks } from "../support/manual";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "laserdata-package-")));
const PNPM = ["npx", "--yes", "pnpm@10"];
const TIMEOUT = 900_000;
let tarball: string;

async function run(cwd: string, [command, ...args]: string[], env = {}): Promise<string> {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(command!, args, options).catch((error) => {
    throw new Error(`${command} ${args.join(" ")}\n${error.stdout}${error.stderr}`);
  });
  return stdout;
}

beforeAll(async () => {
  forgetAmbientSettings();
  const packed = await run(ROOT, ["npm", "pack", "--silent", "--pack-destination", scratch]);
  tarball = join(scratch, packed.trim().split("\n").at(-1)!);
}, TIMEOUT);
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test(
  "publint and are-the-types-wrong find nothing",
  async () => {
    expect(await run(scratch, ["npx", "--yes", "publint@0.3", "run", tarball, "--strict"])).not.toMatch(
      /Errors|Warnings/,
    );
    expect(await run(scratch, ["npx", "--yes", "@arethetypeswrong/cli@0.18", tarball])).toContain("No problems found");
  },
  TIMEOUT,
);

test("the tarball holds the bundle, its licences and the declarations, and no test, fixture or source", async () => {
  const files = (await run(scratch, ["tar", "-tzf", tarball])).trim().split("\n");
  const compiled = /^package\/dist\/(bundle\/.*\.js|(provider|sdk)\/.*\.d\.ts)$/;
  expect(files.filter((file) => !compiled.test(file) || /\.test\.|fixtures/.test(file)).sort()).toEqual(
    ["LICENSE", "README.md", "dist/bundle/THIRD-PARTY-LICENSES.txt", "package.json", "schema.json"].map(
      (name) => `package/${name}`,
    ),
  );
});

/** The quickstart, inline because the Node language host is not part of the engine that the tests build. */
const driver = (load: string) => `
(async () => {
  const { LocalWorkspace, Stack } = await import("@pulumi/pulumi/automation/index.js");
  const program = async () => ({ schemaId: (${load}).schemaId });
  const stack = await Stack.create("dev", await LocalWorkspace.create({ workDir: process.cwd(), program }));
  console.log((await stack.up()).outputs.schemaId.value);
})().catch((error) => {
  // After a failed inline program, Pulumi's own handler takes an unhandled rejection, and the process ends with 0.
  console.error(error);
  process.exit(1);
});
`;

test.each([
  ["a tarball", "npm", "commonjs"],
  ["a tarball", "pnpm", "module"],
  ["git", "npm", "module"],
  ["git", "pnpm", "commonjs"],
])(
  "from %s, with %s, in a %s project, the quickstart goes up",
  async (from, manager, type) => {
    const folder = join(scratch, `${manager}-${type}`);
    mkdirSync(folder);
    const commit = (await run(ROOT, ["git", "rev-parse", "HEAD"])).trim();
    const source = from === "git" ? `git+${pathToFileURL(ROOT).href}#${commit}` : tarball;
    writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "quickstart", private: true, type }));
    // pnpm builds a git dependency only when it is allowed by its URL and commit.
    if (from === "git" && manager === "pnpm")
      writeFileSync(join(folder, "pnpm-workspace.yaml"), `onlyBuiltDependencies: ["pulumi-laserdata@${source}"]`);
    for (const file of ["Pulumi.yaml", "index.ts", "tsconfig.json"])
      copyFileSync(join(ROOT, "examples/quickstart", file), join(folder, file));
    const pulumi = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).devDependencies["@pulumi/pulumi"];
    await run(folder, [
      ...(manager === "npm" ? ["npm", "install"] : [...PNPM, "add"]),
      source,
      `@pulumi/pulumi@${pulumi}`,
      "typescript@5.9",
      "@types/node@20",
    ]);

    await run(folder, ["node_modules/.bin/tsc"]);
    writeFileSync(
      join(folder, "up.js"),
      driver(type === "module" ? 'await import("./index.js")' : 'require("./index.js")'),
    );
    expect(await run(folder, ["node", "up.js"], engineEnvironment(folder))).toBe("1\n");
    const status = await run(folder, [
      "node_modules/.bin/pulumi-laserdata",
      "status",
      "--url",
      "file://.laserdata",
      "--json",
    ]);
    expect(JSON.parse(status).bindings).toMatchObject([{ source: { stream: "shop", topic: "orders" } }]);

    writeFileSync(join(folder, "a.proto"), 'syntax = "proto3"; message A { string id = 1; }');
    const env = { LASERDATA_CACHE_DIR: join(folder, "cache") };
    expect(
      JSON.parse(
        await run(folder, ["node_modules/.bin/pulumi-laserdata", "check", "a.proto", "a.proto", "--json"], env),
      ).same,
    ).toBe(true);
  },
  TIMEOUT,
);

test(
  "the commands of getting started make a project in an empty folder, and its program goes up",
  async () => {
    const page = "docs/getting-started.md";
    const [clone, folder] = ["pulumi-laserdata", "shop"].map((name) => join(scratch, name)) as [string, string];
    for (const made of [clone, folder]) mkdirSync(made);
    copyFileSync(tarball, join(clone, basename(tarball)));
    // The commands log in, and choose the passphrase, themselves.
    const { PULUMI_BACKEND_URL, PULUMI_CONFIG_PASSPHRASE, ...env } = engineEnvironment(folder);
    // `--local` would keep the stack in the home folder of whoever runs the test.
    const commands = blocks(page, "sh")[1]!.replace("--local", '"file://$PWD"');
    writeFileSync(join(folder, "order.avsc"), blocks(page, "json")[0]!);
    writeFileSync(join(folder, "index.ts"), blocks(page, "ts")[0]!);
    writeFileSync(join(folder, "up.js"), driver('require("./index.js")').replace("Stack.create", "Stack.select"));
    const compile = "node_modules/.bin/tsc --strict --skipLibCheck --module nodenext index.ts";
    const printed = await run(folder, ["sh", "-ec", `${commands}${compile}\nnode up.js`], env);
    expect(printed.trimEnd().split("\n").at(-1)).toBe("1");
  },
  TIMEOUT,
);

test(
  "with pnpm, a project that has the package only through a library is told to add it, and then goes up",
  async () => {
    const [library, folder] = [join(scratch, "library"), join(scratch, "through-library")];
    const pulumi = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).devDependencies["@pulumi/pulumi"];
    for (const made of [library, folder]) mkdirSync(made);
    const dependencies = { "pulumi-laserdata": `file:${tarball}` };
    writeFileSync(join(library, "package.json"), JSON.stringify({ name: "library", version: "1.0.0", dependencies }));
    writeFileSync(
      join(library, "index.js"),
      `module.exports = new (require("pulumi-laserdata").Schema)("order", { avro: '"string"' });`,
    );
    writeFileSync(join(folder, "package.json"), "{}");
    copyFileSync(join(ROOT, "examples/quickstart/Pulumi.yaml"), join(folder, "Pulumi.yaml"));
    writeFileSync(join(folder, "up.js"), driver('require("library")').replace("Stack.create", "Stack.createOrSelect"));
    const up = () => run(folder, ["node", "up.js"], engineEnvironment(folder));

    await run(folder, [...PNPM, "add", `file:${library}`, `@pulumi/pulumi@${pulumi}`]);
    await expect(up()).rejects.toThrow(/resource\/not-installed.*Add pulumi-laserdata/);
    await run(folder, [...PNPM, "add", tarball]);
    expect(await up()).toBe("1\n");
  },
  TIMEOUT,
);
