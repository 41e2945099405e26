import fc from "fast-check";
import { expect, test } from "vitest";
import { approve, implement, onMain, shellProject, startPlan, testFor } from "../support/checks.ts";

// SP_HISTORIES=200 plays more of them.
const HISTORIES = Number(process.env.SP_HISTORIES ?? 8);
const NAMES = ["x", "y", "z"];

/**
 * What authors do between two steps of the workflow. Each leaves the content of the work as it is.
 */
const HABITS = {
  commit: ({ scenario }) => scenario.commit(),
  amend: ({ scenario }) =>
    scenario.commit().git("commit", "-q", "--amend", "--allow-empty", "-m", "Amended"),
  squash: ({ scenario }) =>
    scenario.git("reset", "-q", "--soft", scenario.git("merge-base", "HEAD", "main")) +
    scenario.commit(),
  rebase: (story) => moveBase(story).git("rebase", "-q", "main"),
  merge: (story) => moveBase(story).git("merge", "-q", "--no-edit", "main"),
  switch: ({ scenario }) => {
    scenario.git("stash", "-qu");
    scenario.git("switch", "-q", "main");
    scenario.must("status");
    scenario.git("switch", "-q", "work");
    if (scenario.git("stash", "list")) scenario.git("stash", "pop", "-q");
  },
  edit: ({ scenario, moves }) =>
    scenario.write({ "README.md": `after ${moves} moves of the base` }),
  // A clone resumes from the last closed task, so it is made only between tasks.
  clone: (story) => {
    if (!story.betweenTasks) return;
    story.scenario = story.scenario.commit().clone();
    story.scenario.git("branch", "-q", "main", "origin/main");
  },
};

/** The base gains a line at the top of both files that the tasks edit. */
function moveBase(story) {
  story.moves++;
  return onMain(story.scenario.commit(), (main) => {
    for (const file of ["src/a.txt", "src/b.txt"])
      main.write({ [file]: `base ${story.moves}\n${main.read(file)}` });
  });
}

const habits = fc.array(fc.constantFrom(...Object.keys(HABITS)), { maxLength: 2 });
const task = fc.record({
  file: fc.constantFrom("a", "b"),
  between: fc.array(habits, { minLength: 5, maxLength: 5 }),
});
const history = fc.record({
  tasks: fc.array(task, { minLength: 1, maxLength: 3 }),
  last: habits,
  sneak: fc.record({
    file: fc.constantFrom("src/a.txt", "src/b.txt", "src/new.txt", "tests/x.sh"),
    afterwards: habits,
  }),
});

function play(story, names) {
  for (const name of names) HABITS[name](story);
}

test("the gate passes every honest history, and blocks each once an unreviewed edit is added", {
  timeout: HISTORIES * 60_000,
}, () => {
  fc.assert(
    fc.property(history, ({ tasks, last, sneak }) => {
      const story = {
        scenario: startPlan(shellProject(), ...tasks.map((_, index) => ({ name: NAMES[index] }))),
        moves: 0,
      };
      for (const [index, { file, between }] of tasks.entries()) {
        const [id, name] = [index + 1, NAMES[index]];
        const steps = [
          (scenario) => scenario.write(testFor(name, file)).must("test", id, "--expect", "fail"),
          (scenario) => implement(scenario, name, file, 6 * id),
          (scenario) => scenario.must("test", id, "--expect", "pass"),
          (scenario) => approve(scenario, id),
          (scenario) => scenario.must("done", id),
        ];
        for (const [position, step] of steps.entries()) {
          step(story.scenario);
          story.betweenTasks = position === steps.length - 1;
          play(story, between[position]);
        }
      }
      story.scenario.finish();
      play(story, last);
      expect(story.scenario.commit().clone().gate().findings).toEqual([]);

      const { scenario } = story;
      scenario.write({
        [sneak.file]: (sneak.file === "src/new.txt" ? "" : scenario.read(sneak.file)).concat(
          "# unreviewed\n",
        ),
      });
      play(story, sneak.afterwards);
      const { findings } = story.scenario.commit().gate();
      expect(findings.filter(({ level }) => level === "block")).toMatchObject([
        {
          rule: expect.stringMatching(/stale-review|untraced-file/),
          path: sneak.file,
        },
      ]);
    }),
    { seed: 2027, numRuns: HISTORIES, endOnFailure: true },
  );
});
