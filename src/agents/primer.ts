/** A summary of the workflow, for the start hook and for instruction files. */
export const PRIMER = `\
This project uses sp: it records evidence as you work, and a pull request check verifies it.
Before changing code, read the using-sp skill, make a branch, and size the request:

- A question or prose only: just do it.
- Small: \`sp quick "<what>"\`, write the test, \`sp test 1 --expect fail\`, write the code,
  \`sp done 1\`.
- A feature: the shaping, planning and building skills.

End with \`sp finish\`, a commit and \`sp gate\` (the shipping skill). If sp refuses, it names
the fix. Never edit the ledger by hand.`;
