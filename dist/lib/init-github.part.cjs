"use strict";Object.defineProperty(exports,Symbol.toStringTag,{value:`Module`});let e=require("node:crypto"),t=require("node:fs"),n=require("node:path");const r=require("./parse.part.cjs"),i=require("./shell.part.cjs"),a=require("./schemas.part.cjs"),o=require("./core.part.cjs"),s=require("./dist8.part.cjs"),c=require("./shipped.part.cjs"),l={checkout:[`3d3c42e5aac5ba805825da76410c181273ba90b1`,`v7.0.1`],"upload-artifact":[`bbbca2ddaa5d8feaa63e36b76fdaad77386f024f`,`v7.0.0`],"download-artifact":[`3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c`,`v8.0.1`],"setup-node":[`820762786026740c76f36085b0efc47a31fe5020`,`v7.0.0`],"setup-python":[`5fda3b95a4ea91299a34e894583c3862153e4b97`,`v7.0.0`],"setup-go":[`b7ad1dad31e06c5925ef5d2fc7ad053ef454303e`,`v7.0.0`],"setup-java":[`b6effb05e454b25005698d916606bdc6ffcbf961`,`v5.7.0`]};function u(e){return/^(\$\{\{ |\.?[a-z])[\w ./(){}$|=*-]*$/i.test(e)&&!/^(true|false|null|yes|no|on|off)$| $/i.test(e)?e:JSON.stringify(e)}function d(e,t){let n=Object.entries(t).flatMap(([e,t])=>t===void 0?[]:`  ${e}: ${typeof t==`string`?u(t):t}`);return n.length>0?[`${e}:`,...n]:[]}function f(e,t){let[n,r]=l[e];return[`uses: actions/${e}@${n} # ${r}`,...d(`with`,t)]}function p(e,t=``){return[...e.length>1?[`run: |`,...e.map(e=>`  ${e}`)]:[`run: ${u(e.join(``))}`],...t?[`working-directory: ${u(t.slice(0,-1))}`]:[]]}function m(e){return e.flatMap(e=>e.map((e,t)=>`      ${t===0?`- `:`  `}${e}`)).join(`
`)}function h({top:e,prefix:r},a){let o=r.split(`/`).slice(0,-1),s=[...o.map((e,t)=>`${o.slice(0,o.length-t).join(`/`)}/`),``],c={folder:r,testCommand:a??``,has:i=>(0,t.existsSync)((0,n.join)(e,r,i)),read:t=>i.T((0,n.join)(e,t))??``,nearest:(...r)=>s.flatMap(e=>r.map(t=>({name:t,folder:e,path:e+t}))).find(({path:r})=>(0,t.existsSync)((0,n.join)(e,r)))};return[g,x,C,w,T].flatMap(e=>e(c))}function g({folder:e,has:t,read:n,nearest:r,testCommand:i}){if(!t(`package.json`)&&!/^node\b/.test(i))return[];let a=r(`.nvmrc`,`.node-version`),o=f(`setup-node`,a?{"node-version-file":a.path}:{"node-version":`lts/*`}),s=r(`pnpm-lock.yaml`,`yarn.lock`,`bun.lock`,`bun.lockb`,`package-lock.json`,`npm-shrinkwrap.json`),c=n(`${s?.folder??e}package.json`);if(!s)return/"(\w*[dD]ependencies|workspaces)"/.test(c)?[o,p([`npm install`],e)]:[o];let l=/^(pnpm|yarn|bun)/.exec(s.name)?.[1];if(!l)return[o,p([`npm ci`],s.folder)];let u=l!==`bun`&&c.includes(`"packageManager"`)?[`npm install --global --force corepack`,`corepack enable`]:[`npm install --global ${l}`],d=l===`yarn`&&n(s.path).includes(`__metadata:`);return[o,p([...u,`${l} install ${d?`--immutable`:`--frozen-lockfile`}`],s.folder)]}const _=a.m(a._(a.y(),a.C())),v=a.p({project:a.m(a.p({"optional-dependencies":_})),"build-system":_,"dependency-groups":_}),y=[`test`,`tests`,`testing`,`dev`],b=[`requirements.txt`,...y.flatMap(e=>[`requirements-${e}.txt`,`requirements_${e}.txt`,`${e}-requirements.txt`,`requirements/${e}.txt`])];function x(e){let{folder:t,has:n,nearest:r,testCommand:i}=e;if(!([`pyproject.toml`,`setup.py`,`requirements.txt`].some(n)||/\b(pytest|python3?|tox)\b/.test(i)))return[];let a=r(`.python-version`),o=f(`setup-python`,a?{"python-version-file":a.path}:{"python-version":`3.x`}),s=r(`uv.lock`,`poetry.lock`)?.name;if(s===`uv.lock`)return[o,p([`pipx install uv`,`uv sync --locked --all-extras --all-groups`],t)];if(s===`poetry.lock`)return[o,p([`pipx install poetry`,`poetry install --all-extras`],t)];let c=S(e);return c.length===0?[o]:[o,p([...c.some(e=>e.startsWith(`--group`))?[`python -m pip install --upgrade pip`]:[],`python -m pip install ${c.join(` `)}`],t)]}function S({folder:e,has:t,read:n,testCommand:r}){let a=`${e}pyproject.toml`,o;try{o=v.parse(s.n(n(a)))}catch(e){throw new i.L(`${a} cannot be read; mend it, and run this again: ${i.V(e)}`)}let c=e=>y.filter(t=>e&&t in e),l=c(o.project?.[`optional-dependencies`]),u=`--editable ${l.length>0?`".[${l.join(`,`)}]"`:`.`}`;return[...b.filter(t).map(e=>`-r ${e}`),...o.project||o[`build-system`]||t(`setup.py`)?[u]:[],...c(o[`dependency-groups`]).map(e=>`--group ${e}`),.../\b(pytest|tox)\b/.exec(r)?.slice(1)??[]]}function C({has:e,nearest:t,testCommand:n}){let r=e(`go.mod`)||e(`go.work`)||/^go\b/.test(n)?t(`go.work`,`go.mod`):void 0;return r?[f(`setup-go`,{"go-version-file":r.path}),p([`go mod download`],r.folder)]:[]}function w({folder:e,has:t,nearest:n}){return t(`Cargo.toml`)?[p([`cargo fetch${n(`Cargo.lock`)?` --locked`:``}`],e)]:[]}function T({has:e,nearest:t}){if(![`pom.xml`,`build.gradle`,`build.gradle.kts`].some(e))return[];let n=t(`.java-version`);return[f(`setup-java`,{distribution:`temurin`,...n?{"java-version-file":n.path}:{"java-version":`21`}})]}const E=`${i.k}/action`,D=`.git/sp-action`;function O({prefix:e,action:t,toolchain:n,roborev:r},i){let a=f(`checkout`,{"fetch-depth":0,"persist-credentials":!1}),o=t?[a]:[a,function(e){return[`name: Take the base branch's copy of the Action, or this branch's if it has none yet`,...d(`env`,{BASE:"${{ github.base_ref || github.event.merge_group.base_ref }}",COPY:e+E}),...p(['from=$(git show-ref --verify --hash "refs/remotes/origin/${BASE#refs/heads/}")',`git cat-file -e "$from:$COPY/action.yml" || from=HEAD`,`rm -rf ${D} && mkdir ${D}`,`git archive "$from:$COPY" | tar -x -C ${D}`])]}(e)],s=n=>[`uses: ${t??`./${D}`}`,...d(`with`,{...n,"working-directory":e?e.slice(0,-1):void 0})],c="${{ runner.temp }}/sp-results",l=f(`upload-artifact`,{name:"${{ steps.sp.outputs.artifact }}",path:c,overwrite:!0,"retention-days":30}),h=["  roborev-url: ${{ vars.ROBOREV_URL }}","  roborev-key-id: ${{ vars.ROBOREV_KEY_ID }}","  roborev-key: ${{ secrets.ROBOREV_KEY }} # zizmor: ignore[secrets-outside-env]"],g=[...o,...n,[`id: sp`,...s({mode:`run`,shard:"${{ matrix.shard }}"})],[`if: always() && steps.sp.outputs.artifact`,...l]],_=[...o,f(`download-artifact`,{pattern:`sp-results-*`,path:c}),[...s({mode:`report`}),...r?h:[]]];return`name: ${u(i(`sp`))}

on:
  pull_request:
    # "edited" is how GitHub tells of a new base branch, whose rules may be stricter.
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions: {}

concurrency:
  group: \${{ github.workflow }}-\${{ github.ref }}
  cancel-in-progress: \${{ github.event.action == 'synchronize' }}

jobs:
  # Runs the pull request's code, which can read all that this job is given: give it no secret.
  run:
    name: ${u(`${i(`sp run`)} \${{ matrix.shard }}`)}
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: [1/1] # [1/3, 2/3, 3/3] spreads the commands over three jobs
    steps:
${m(g)}

  # The required check. It holds a write token: add no step that runs the pull request's code.
  report:
    name: ${u(i(`sp gate`))}
    needs: run
    if: always() # a skipped job would count as a pass
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
${m(_)}
`}function k({prefix:e,action:t},n,r){let i=e+E,a=d(`with`,{mode:`rerun`,workflow:r,job:n(`sp gate`)}),o=f(`checkout`,{ref:"${{ github.event.repository.default_branch }}","sparse-checkout":i,"persist-credentials":!1}),s=u(`hashFiles('${i.replaceAll(`'`,`''`)}/action.yml') != ''`),c=t?[[`uses: ${t}`,...a]]:[o,[`if: ${s}`,`uses: ${u(`./${i}`)}`,...a]];return`# An approval or an override does not turn a red check green by itself, so this runs the check again.
name: ${u(n(`sp rerun`))}

on:
  pull_request_review:
    types: [submitted, dismissed]
  issue_comment:
    types: [created, edited, deleted]

permissions: {}

jobs:
  rerun:
    name: ${u(n(`sp rerun`))}
    if: >-
      (github.event_name == 'pull_request_review' && github.event.review.state != 'commented') ||
      (github.event.issue.pull_request &&
      (startsWith(github.event.comment.body, '/sp ') || startsWith(github.event.changes.body.from, '/sp ')))
    runs-on: ubuntu-latest
    timeout-minutes: 20
    concurrency:
      group: \${{ github.workflow }}-\${{ github.event.pull_request.number || github.event.issue.number }}
    permissions:
      actions: write # to start the job again
      contents: read
      pull-requests: read # to find the head commit
    steps:
${m(c)}
`}const A=`.github/workflows`,j=/^[\w.-]+\/[\w.-]+(\/[\w./-]+)?@\w[\w./+-]*$/;function M(e,n){(0,t.appendFileSync)(e,`${/[^\n]$/.test(i.T(e)??``)?`
`:``}${n}
`)}function N(t){return`# Written by \`sp init --github\` (${(0,e.createHash)(`sha256`).update(t).digest(`hex`).slice(0,12)}), which leaves it alone once you edit it.
${t}`}function P(e,{top:r},a,o){let s=`${A}/${a}`,[c,l]=[N(o),i.T((0,n.join)(r,s))?.replaceAll(`\r
`,`
`)];l===c?i.c(`Kept ${s}.`):l===void 0||l===N(l.slice(l.indexOf(`
`)+1))?((0,t.mkdirSync)((0,n.join)(r,A),{recursive:!0}),(0,t.writeFileSync)((0,n.join)(r,s),c),i.c(`${l===void 0?`Wrote`:`Updated`} ${s}.`)):((0,t.writeFileSync)((0,n.join)(i.C(e),a),c),i.u(`${s} has been edited, so it stays as it is; compare it with ${i.j}/${a}, or delete it and run this again`))}exports.initGithub=async function(e,a){if(a.action!==void 0&&!j.test(a.action))throw new i.R(`--action takes owner/repo@ref, not "${a.action}"`);let s=i.x(e),l=r.n(i.T((0,n.join)(e,`.superpowers/config.yml`))??``),u=h(s,l.testCommand),d=l.roborev.enabled&&l.roborev.ci===`live`,{action:f}=a,{check:p,files:m}=function(e){let t=e.prefix.slice(0,-1),n=`sp${t&&`-${t.replace(/[^\p{L}\p{N}_]+/gu,`-`)}`}`,r=e=>t?`${e} (${t})`:e;return{check:r(`sp gate`),files:{[`${n}.yml`]:O(e,r),[`${n}-rerun.yml`]:k(e,r,`${n}.yml`)}}}({prefix:s.prefix,action:f,toolchain:u,roborev:d});f===void 0&&function(e,r){(function(e){let r=i.T((0,n.join)(c.t,`../action.yml`));if(r===void 0)throw new i.R("this copy of sp has no Action; run the installed sp, or pass `--action owner/repo@ref`");let a=[[`action.yml`,r],[`.gitignore`,`!*
`],[`.gitattributes`,`dist/** linguist-generated
`],...[...c.n([`action.cjs`])].map(([e,t])=>[`dist/${e}`,t])];(0,t.rmSync)((0,n.join)(e,E,`dist`),{recursive:!0,force:!0});for(let[r,i]of a){let a=(0,n.join)(e,E,r);(0,t.mkdirSync)((0,n.dirname)(a),{recursive:!0}),(0,t.writeFileSync)(a,i)}})(e),i.c(`Copied the Action to ${E}; run this again to update it.`);let a=(0,n.join)(e,i.k,`.gitignore`),s=()=>o.gt(r,`${E}/action.yml`);s()&&!i.T(a)?.includes(`!action/`)&&M(a,`!action/`),s()&&i.u(`git ignores ${E} (${s()}), and the workflow needs it committed; remove that rule`);let l=(0,n.join)(e,`.prettierignore`);((0,t.existsSync)(l)||i.T((0,n.join)(e,`package.json`))?.includes(`"prettier"`))&&!/^\/?\.superpowers\/?$/m.test(i.T(l)??``)&&(M(l,`${i.k}/`),i.c(`Added ${i.k}/ to .prettierignore.`))}(e,s);for(let[t,n]of Object.entries(m))P(e,s,t,n);let g=[`.github/`,`${s.prefix}${i.O}`,...f?[]:[`${s.prefix}${E}/`]],_=[u.length===0&&"Add the steps that install your toolchain and dependencies to the `run` job; none was recognised.",f&&!/@[0-9a-f]{40}$/.test(f)&&`Pin the Action to a full commit id, since a tag or branch can be moved.`,d&&`Set the variables ROBOREV_URL and ROBOREV_KEY_ID, and the secret ROBOREV_KEY, for roborev's remote reader.`,`Commit .github and ${s.prefix}${i.k}, and merge them.`,`In the base branch's ruleset or protection, require the check "${p}", and review by code owners.`,[`A pull request can edit its own workflow, so add these lines to .github/CODEOWNERS:`,...g.map(e=>`     /${e.replaceAll(` `,`\\ `)} @<owner>`)].join(`
`)].filter(Boolean);i.c([`Left to do:`,..._.map((e,t)=>`${t+1}. ${e}`)].join(`
`))};