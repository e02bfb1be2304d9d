// Follows the two pages that a newcomer reads first, and holds what they show to what the commands print.
import { execFile } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { PLANNING } from "../provider/lifecycle/planning";
import { serveLocal } from "../provider/local";
import { engineEnvironment } from "../tools/project";
import { openStack, succeeded } from "./support";
import { blocks } from "./support/manual";

const PAGE = "docs/getting-started.md";
const SCHEMA = blocks(PAGE, "json")[0]!;
const [SENDING, PLAN] = blocks(PAGE, "console") as [string, string];
const [RENAME, REPOINT] = blocks(PAGE, "diff") as [string, string];

const TERMINAL = "Object.assign(process.stdout, { isTTY: true, columns: 100, hasColors: () => false });";
/** The engine that the tests build has no Node language host, so the program runs inline and `plan` is handed that preview. */
const PULUMI = '#!/bin/sh\n[ "$2" = preview ] && cat preview.json\n';

/** Leaves out what differs between runs: times, and the name of the stack. */
const steady = (text: string) =>
  text.replace(/\d{4}-\d\d-\d\d(\s+)\d\d:\d\d/g, "DATE$1TIME").replace(/^Stack \w+/m, "Stack");

/** Puts the text after a diff's `+` in the place of the text after its `-`. */
function edited(text: string, diff: string): string {
  const [old, next] = diff.split("\n").map((line) => line.slice(1).trim().replace(/,$/, ""));
  expect(text).toContain(old);
  return text.replace(old!, next!);
}

async function deployed(program: string) {
  const [, url] = /^pulumi config set laserdata:url (.*)$/m.exec(blocks(PAGE, "sh").join(""))!;
  const files = { "order.avsc": SCHEMA, "index.ts": program, "terminal.js": TERMINAL, "bin/pulumi": PULUMI };
  const stack = await openStack({ config: { url }, files });
  chmodSync(join(stack.folder, "bin/pulumi"), 0o755);
  expect(succeeded(await stack.up()).outputs).toEqual({ schemaId: 1 });

  /** Runs a block's commands in one shell, and returns each with what it printed, as the block should have them. */
  async function typed(block: string) {
    const commands = block.match(/^\$ .*/gm)!;
    stack.write({ "commands.txt": `${commands.join("\n")}\n` });
    const script =
      'while read -r line; do printf "%s\\n" "$line"; eval "$(printf %s "${line#??}" | sed "s/npx //")" || exit; done';
    const PATH = [join(stack.folder, "bin"), join(stack.folder, "node_modules/.bin"), process.env.PATH].join(delimiter);
    const env = { ...process.env, PATH, NODE_OPTIONS: "--require ./terminal.js" };
    const { stdout, code = 0 } = await promisify(execFile)("sh", ["-c", `${script} <commands.txt 2>&1`], {
      cwd: stack.folder,
      env,
    }).catch((error) => error);
    return { shown: steady(stdout), code };
  }

  async function planOfRename(block: string) {
    stack.write({ "order.avsc": edited(SCHEMA, RENAME), "index.ts": edited(program, REPOINT) });
    stack.write({ "preview.json": succeeded(await stack.previewJson(undefined, { env: PLANNING })).stdout });
    return typed(block);
  }

  expect(await typed(SENDING)).toEqual({ shown: SENDING, code: 0 });
  return { stack, planOfRename };
}

test("the README's program gets the plan whose start it shows", async () => {
  const shown = blocks("README.md", "console")[0]!;
  const { planOfRename } = await deployed(blocks("README.md", "ts")[0]!);
  expect(await planOfRename(shown)).toEqual({
    shown: expect.stringContaining(steady(shown).replace(/\.\.\.\n$/, "")),
    code: 1,
  });
});

test("getting started leads to rows, to a plan that fails, and to the previews in its table", async () => {
  const program = blocks(PAGE, "ts")[0]!;
  const { stack, planOfRename } = await deployed(program);
  expect(await planOfRename(PLAN)).toEqual({ shown: steady(PLAN), code: 1 });
  expect(await stack.preview()).toMatchObject({ ok: false, codes: expect.arrayContaining(["what-if/collapse"]) });

  const withField = (field) => JSON.stringify({ ...JSON.parse(SCHEMA), fields: [...JSON.parse(SCHEMA).fields, field] });
  const previewOf = (files) => {
    stack.write({ "order.avsc": SCHEMA, "index.ts": program, ...files });
    return stack.preview();
  };
  const reformatted = await previewOf({ "order.avsc": JSON.stringify(JSON.parse(SCHEMA)) });
  expect(succeeded(reformatted).changes).toEqual({});
  expect((await previewOf({ "index.ts": program.replace('"amount"', '"amuont"') })).output).toMatch(
    /pointer\/not-found.*Did you mean \/amount/,
  );
  expect(await previewOf({ "order.avsc": withField({ name: "tax", type: "long" }) })).toMatchObject({
    ok: false,
    codes: expect.arrayContaining(["schema/field-added"]),
  });
  expect(await previewOf({ "order.avsc": withField({ name: "tax", type: "long", default: 0 }) })).toMatchObject({
    ok: true,
    changes: { order: "replace" },
  });
});

test("its commands for a server pass doctor, and leave settings with which the program goes up", async () => {
  const server = await serveLocal({ dialect: "index", token: "a-token" });
  try {
    const files = { "order.avsc": SCHEMA, "index.ts": blocks(PAGE, "ts")[0]! };
    const { folder } = await openStack({ files });
    const script = blocks(PAGE, "sh")
      .filter((block) => /LASERDATA_(TOKEN|SCOPE)/.test(block))
      .join("")
      .replaceAll("https://laser.example.com", server.url)
      .replace("...", "a-token")
      .replace("npx ", "node_modules/.bin/");
    const env = { ...process.env, ...engineEnvironment(folder) };
    const { stdout } = await promisify(execFile)("sh", ["-ec", `${script}pulumi config --json >config.json`], {
      cwd: folder,
      env,
    });
    expect(stdout).toContain(server.url);

    const saved = Object.entries<any>(JSON.parse(readFileSync(join(folder, "config.json"), "utf8")));
    const config = Object.fromEntries(saved.map(([key, { value }]) => [key.replace("laserdata:", ""), value]));
    expect(config).toEqual({ url: server.url, scope: "shop" });
    const prod = await openStack({ config, files });
    expect(succeeded(await prod.up(undefined, { env: { LASERDATA_TOKEN: "a-token" } })).outputs).toEqual({
      schemaId: 1,
    });
  } finally {
    await server.close();
  }
});
