import { join } from "node:path";
import { DIST } from "../../examples/scenario.mjs";

export const NODE = process.execPath;
export const entry = (name, ...args) => [NODE, [join(DIST, `${name}.cjs`), ...args.map(String)]];

/** Milliseconds for one whole process. It must succeed: a fast failure is no result. */
export function time(scenario, [program, args], options) {
  const start = process.hrtime.bigint();
  const ran = scenario.run(program, args, options);
  const ms = Number(process.hrtime.bigint() - start) / 1e6;
  if (ran.code !== 0)
    throw new Error(`${program} ${args.join(" ")} exited ${ran.code}:\n${ran.output}`);
  return ms;
}

/** Runs the contenders in turn, so that load affects them alike, and returns each one's median. */
export function race(rounds, ...contenders) {
  const times = contenders.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const ms = contender();
      if (round > 0) times[index].push(ms);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[all.length >> 1]);
}

/** The most memory that a Node process used, in MB. */
export function peakMb(scenario, [program, args], options) {
  const report =
    "data:text/javascript," +
    "process.on('exit',()=>console.log('peak',process.resourceUsage().maxRSS))";
  return (
    Number(
      /peak (\d+)/.exec(scenario.run(program, ["--import", report, ...args], options).stdout)[1],
    ) / 1024
  );
}

export function printTable(heading, rows) {
  console.log(
    [heading, heading.map(() => "---"), ...rows]
      .map((cells) => `| ${cells.join(" | ")} |`)
      .join("\n"),
    "\n",
  );
}
