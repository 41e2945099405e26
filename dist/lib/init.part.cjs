"use strict";Object.defineProperty(exports,Symbol.toStringTag,{value:`Module`});let e=require("node:fs"),t=require("node:path");const n=require("./hosts.part.cjs"),r=require("./shell.part.cjs"),i=require("./edit.part.cjs"),a=require("./parse.part.cjs"),o=require("./ignored.part.cjs"),s=[`ledger/*/events.jsonl merge=union linguist-generated`,`ledger/*/report.md merge=union`],c=[`!config.yml`,`!.gitattributes`,`!ledger/`,`!ledger/**`],l=async e=>{let{cwd:t,flags:i}=e;if(i.remove&&!i.agent)throw new r.R("--remove goes with `--agent <host>`");if(i.action&&!i.github)throw new r.R("--action goes with `--github`");i.agent!==void 0&&n.i(i.agent);let a=i.agent!==void 0||i.github,o=i.remove?r.m(t):a&&r.p(t)||t;return i.remove||u(o,e),i.github&&await(await Promise.resolve().then(()=>require("./init-github.part.cjs"))).initGithub(o,i),i.agent!==void 0&&await(await Promise.resolve().then(()=>require("./init-agent.part.cjs"))).initAgent(o,i),0};function u(n,{flags:l}){let u=r.T((0,t.join)(n,r.O)),f=u??`# The team's rules for sp. The gate reads this file from the base branch, so a pull request cannot relax its own check.
# \`sp config\` prints every setting, and \`sp config <key> <value>\` changes one.
version: 1

# The full suite. \`sp finish\` and the gate run it.
testCommand: null

# A task that changes source needs a test that failed first.
tdd: true

# After this many reviews of a task, one that still asks for changes needs a ruling.
maxReviewRounds: 3

# With "on", an agent's hooks refuse code edits outside a task.
enforce: off

# The least risk of a task that changes a file, such as {"src/auth/**": high}.
riskPaths: {}
`,p=a.n(f).testCommand??function(n){let i=(...r)=>r.some(r=>(0,e.existsSync)((0,t.join)(n,r))),a=e=>r.T((0,t.join)(n,e))??``,o=/"test"\s*:\s*"(?!echo \\"Error: no test)/.test(a(`package.json`));if(o&&i(`pnpm-lock.yaml`))return`pnpm test`;if(o&&i(`yarn.lock`))return`yarn test`;if(o&&i(`bun.lock`,`bun.lockb`))return`bun run test`;if(o)return`npm test`;if(i(`go.mod`))return`go test ./...`;if(i(`Cargo.toml`))return/^\[workspace]/m.test(a(`Cargo.toml`))?`cargo test --workspace`:`cargo test`;if(i(`pom.xml`))return i(`mvnw`)?`./mvnw -B test`:`mvn -B test`;if(i(`build.gradle`,`build.gradle.kts`))return i(`gradlew`)?`./gradlew test`:`gradle test`;let s=[`.`,`tests`,`test`].flatMap(r=>{try{return(0,e.readdirSync)((0,t.join)(n,r))}catch{return[]}});return i(`uv.lock`)?`uv run pytest`:i(`poetry.lock`)?`poetry run pytest`:i(`pyproject.toml`,`setup.py`,`pytest.ini`,`tox.ini`)||s.some(e=>/^test_.*\.py$/.test(e))?`${process.platform===`win32`?`python`:`python3`} -m pytest`:/^test\s*:/m.test(a(`Makefile`))?`make test`:null}(n);u===void 0&&(f=function(e,n){let a=r.T((0,t.join)(e,r.k,`config.json`));if(a===void 0)return n;let o=n,s=(e,t)=>{try{t()}catch(t){r.u(`did not take over ${e} of ${r.k}/config.json: ${r.V(t)}`)}};return s(`the settings`,()=>{let e=Object.entries(JSON.parse(a)).filter(([e])=>e!==`version`);for(let[t,n]of e)s(t,()=>{o=i.r(o,t,String(n))});r.c(`Took over the settings in ${r.k}/config.json. Its state and reports stay as they are; start unfinished work again with \`sp start\`.`)}),o}(n,f));let m={testCommand:p,...a.l[l.preset??`team`],...l.enforce&&{enforce:l.enforce}};for(let[e,t]of Object.entries(m))t!==null&&(e!==`testCommand`||a.n(f).testCommand===null)&&(f=i.r(f,e,t));(0,e.mkdirSync)((0,t.join)(n,r.k),{recursive:!0}),f!==u&&r.E(n,r.O,f),d((0,t.join)(n,r.k,`.gitattributes`),s),/^\*\s*$/m.test(r.T((0,t.join)(n,`.superpowers`,`.gitignore`))??``)&&d((0,t.join)(n,r.k,`.gitignore`),c),r.c(u===void 0?`Wrote ${r.O}. Commit the ${r.k} folder.`:`${f===u?`Kept`:`Updated`} ${r.O}.`),r.c(p?`The full suite is \`${p}\`.`:'No test command was found; set one with `sp config testCommand "<command>"`.');let h=r.v(n),g=h?o.t(h):"this folder is not in a git repository; run `git init` before you start work";g&&r.u(g),!l.github&&!l.agent&&r.c('Next: `sp init --agent <host>` for skills and hooks, `sp init --github` for the check, or `sp quick "<what>"` to work.')}function d(t,n){let i=r.T(t),a=n.filter(e=>!i?.split(/\r?\n/).includes(e));i===void 0?(0,e.writeFileSync)(t,`${n.join(`
`)}
`):a.length>0&&(0,e.appendFileSync)(t,`${i.endsWith(`
`)?``:`
`}${a.join(`
`)}
`)}exports.run=l;