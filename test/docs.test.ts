import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { LIBRARY } from "../examples/loans.mjs";
import { DIST, ENV, Scenario } from "../examples/scenario.mjs";
import { CATALOGUE } from "../src/cli/catalogue.ts";
import { FLAGS } from "../src/cli/flags.ts";
import { KEYS } from "../src/config/keys.ts";
import { parseConfig } from "../src/config/parse.ts";
import { RULE_IDS } from "../src/model/finding.ts";
import { shellProject } from "./support/checks.ts";

const PAGES = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(page, "utf8");
const blocksOf = (page) =>
  [...read(page).matchAll(/^```(\w+) ?(\S*)\n(.*?)^```/gms)].map(([, language, path, text]) => ({
    language,
    path,
    text,
  }));
const firstCells = (page) =>
  [...read(page).matchAll(/^\| (`.*?`) \|/gm)].flatMap(
    ([, cell]) => cell.match(/(?<=`)[\w.-]+(?=`)/g) ?? [],
  );

test.runIf(process.platform !== "win32")("the workflow page runs, from top to bottom", () => {
  const scenario = Scenario.empty(LIBRARY)
    .commit()
    .at(".", { PATH: join(DIST, "..", "bin") + delimiter + ENV.PATH });
  const outputs = blocksOf("docs/workflow.md").flatMap(({ path, text }) => {
    if (path) return scenario.write({ [path]: text }) && [];
    const ran = scenario.run("sh", ["-ec", text]);
    expect(ran.code, ran.output).toBe(0);
    return ran.stdout;
  });
  expect(outputs.at(-1)).toMatch(/replayed.*Gate passed/s);
});

test("the example config and the example findings are taken", () => {
  expect(parseConfig(blocksOf("docs/config.md")[0].text).gate.approval).toBe("high");
  const scenario = shellProject().write({ "docs/f.json": blocksOf("docs/commands.md")[0].text });
  scenario.must("quick", "Anything");
  expect(scenario.must("review", 1, "--findings", "docs/f.json").stdout).toContain("changes");
});

test("the manual lists every command, setting and rule, and no other", () => {
  for (const { name } of CATALOGUE) expect(read("docs/commands.md")).toContain(`\`sp ${name}`);
  expect(
    firstCells("docs/config.md")
      .filter((name) => !["team", "solo", "strict"].includes(name))
      .sort(),
  ).toEqual(
    [...new Set([...KEYS.keys()].map((key) => key.replace(/(?<=^gate\.rules).*/, "")))].sort(),
  );
  expect(read("docs/gate.md").match(/(?<=^\| `)[a-z-]+(?=` \| (block|warn|note))/gm)).toEqual(
    RULE_IDS,
  );
});

test.each(PAGES)("%s names only commands, flags and files that exist", (page) => {
  for (const [line] of read(page).matchAll(/(?<=`|^)sp [a-z][^`\n]*/gm)) {
    const entry = CATALOGUE.find(({ name }) => `${line} `.startsWith(`sp ${name} `));
    if (line.startsWith("sp help")) continue;
    expect(entry, line).toBeDefined();
    const own = entry.flags.map((name) => FLAGS[name].usage.split(" ")[0]);
    expect(own, line).toEqual(
      expect.arrayContaining(
        line
          .split(" -- ")[0]
          .replace(/".*?"/g, "")
          .match(/--[a-z-]+/g) ?? [],
      ),
    );
  }
  const prose = read(page).replace(/^```.*?^```|`[^`\n]*`/gms, "x");
  for (const [, target] of prose.matchAll(/\]\((?!https?:|#)([^)#]+)/g))
    expect(existsSync(join(dirname(page), target)), target).toBe(true);
});
