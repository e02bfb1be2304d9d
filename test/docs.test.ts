import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { Command } from "commander";
import { commands } from "../cli/commands";
import { isCode } from "../provider/findings";
import { ROOT } from "../tools/project";
import { openStack, succeeded } from "./support";

const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
const textOf = (page) => readFileSync(join(ROOT, page), "utf8");
const blocks = (page, language) =>
  [...textOf(page).matchAll(new RegExp(`^\`\`\`(?:${language})\\n([^]*?)^\`\`\`$`, "gm"))].map(([, code]) => code!);

/** What a fragment takes for granted. A page's own declarations hide these. */
const CONTEXT = `
declare const laserdata: typeof import("pulumi-laserdata/plugin");
declare const Schema: typeof laserdata.Schema;
declare const config: import("@pulumi/pulumi").Config;
declare const orderV1: import("pulumi-laserdata/plugin").Schema;
declare const url: string, token: string;
declare let savedToken: string | undefined;
declare function handle(value: unknown): Promise<void>;
`;

test("the TypeScript on each page compiles against the package", async () => {
  const programs = pages.map((page) => [`${page.replace(/\W/g, "-")}.mts`, blocks(page, "ts").join("\n")]);
  const compilerOptions = { strict: true, target: "es2022", module: "node16", skipLibCheck: true, noEmit: true };
  const files = { ...Object.fromEntries(programs), "context.d.ts": CONTEXT };
  const { folder } = await openStack({
    files: { ...files, "tsconfig.json": JSON.stringify({ compilerOptions, files: Object.keys(files) }) },
  });
  const tsc = await promisify(execFile)(process.execPath, [require.resolve("typescript/bin/tsc")], {
    cwd: folder,
  }).catch((error) => error);
  expect(tsc.stdout).toBe("");
});

describe.each(pages)("%s", (page) => {
  test("links only to files that exist, and names only real commands, flags, make targets and codes", () => {
    const program = new Command();
    commands.forEach((add) => add(program));
    const shell = blocks(page, "sh|console").join("\n");
    const wrong = [
      ...[...textOf(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].filter(
        ([, target]) => !existsSync(join(ROOT, dirname(page), target!)),
      ),
      ...[...shell.matchAll(/(?<![\w/-])pulumi-laserdata (\w+)([^|#\n]*)/g)].filter(([, name, rest]) => {
        const help = program.commands.find((command) => command.name() === name)?.helpInformation();
        return !help || (rest!.match(/--[\w-]+/g) ?? []).some((flag) => !help.includes(flag));
      }),
      ...[...textOf(page).matchAll(/(?:^|`)make ([a-z-]+)(?=`| +#|$)/gm)].filter(
        ([, target]) => !textOf("Makefile").includes(`\n${target}:`),
      ),
      ...[
        ...textOf(page).matchAll(
          /`((?:schema|pointer|resource|state|retention|topic|binding|command|control|deployment)\/[a-z-]+)`/g,
        ),
      ].filter(([, code]) => !isCode(code!)),
    ];
    expect(wrong.map(([text]) => text)).toEqual([]);
  });
});

describe("the programs for newcomers", () => {
  const [schema = ""] = blocks("docs/getting-started.md", "json");
  const project = (page) =>
    openStack({
      config: { url: "file://.laserdata" },
      files: { "order.avsc": schema, "index.ts": blocks(page, "ts")[0]! },
    });

  test("the README's goes up, and a shorter retention prints the finding that it shows", async () => {
    const stack = await project("README.md");
    succeeded(await stack.up());
    stack.write({
      "index.ts": blocks("README.md", "ts")[0]!.replace('kind: "keep"', 'kind: "timeToLive", ttl: "30d"'),
    });
    expect((await stack.preview()).output).toContain(blocks("README.md", "text")[0]!.trim());
  });

  test("the one in getting started goes up, and its edits preview as the page says", async () => {
    const page = "docs/getting-started.md";
    const stack = await project(page);
    expect(succeeded(await stack.up()).outputs).toEqual({ schemaId: 1 });
    const withField = (field) =>
      JSON.stringify({ ...JSON.parse(schema), fields: [...JSON.parse(schema).fields, field] });
    const previewOf = async (files) => {
      stack.write({ "order.avsc": schema, "index.ts": blocks(page, "ts")[0]!, ...files });
      return stack.preview();
    };
    expect(await previewOf({ "order.avsc": JSON.stringify(JSON.parse(schema)) })).toMatchObject({
      ok: true,
      changes: {},
    });
    expect((await previewOf({ "index.ts": blocks(page, "ts")[0]!.replace('"amount"', '"amuont"') })).output).toMatch(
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
});
