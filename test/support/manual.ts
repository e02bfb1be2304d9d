import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../tools/project";

export const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];

export const textOf = (file: string): string => readFileSync(join(ROOT, file), "utf8");

/** A page's fenced blocks, also those that are indented in a list. */
export const samples = (page: string) =>
  [...textOf(page).matchAll(/^( *)```(\w*)\n([^]*?)^\1```$/gm)].map(([, indent, language, code]) => ({
    language: language!,
    code: code!.replace(new RegExp(`^${indent}`, "gm"), ""),
  }));

/** `languages` is one name, or several with `|` between them. */
export const blocks = (page: string, languages: string): string[] =>
  samples(page).flatMap(({ language, code }) => (languages.split("|").includes(language) ? code : []));
