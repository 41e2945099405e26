"use strict";Object.defineProperty(exports,Symbol.toStringTag,{value:`Module`});const e=require("./esm.part.cjs"),t=require("./shell.part.cjs");var n=`0.1.0`;const r=async()=>(t.c(n),0),i=async({args:e})=>{let n=e[0]===`help`?e.slice(1):e,r=t.r.filter(({name:e})=>e.split(` `).every((e,t)=>(n[t]??e)===e));if(r.length===0)throw u(n);return t.c(n.length===0?o():r.map(c).join(`

`)),0};function a(e){let t=Math.max(...e.map(([e])=>e.length));return e.map(([e,n])=>`  ${e.padEnd(t)}  ${n}`).join(`
`)}function o(){return`Usage: sp <command> [options]

Records the evidence for each task, and refuses to close one without it.

Commands:
${a(t.r.map(({name:e,args:t=``,help:n})=>[`${e} ${t}`,n]))}

A small change:  sp quick "<what>", sp test 1 --expect fail, sp test 1 --expect pass, sp done 1, sp finish
More on one:     sp help <command>
Exit codes:      0 done, 1 a rule is not met, 2 wrong usage, 3 a fault in sp`}function s({name:e,args:t,flags:n,takesCommand:r}){return[`Usage: sp`,e,t,n.length>0&&`[options]`,r&&`[-- command]`].filter(Boolean).join(` `)}function c(e){let n=e.flags.map(e=>{let{usage:n,help:r,choices:i}=t.n[e];return[i?n.replace(/<.*>/,i.join(`|`)):n,r]});return[s(e),e.help,n.length>0&&`Options:
${a(n)}`].filter(Boolean).join(`

`)}function l(t,n){let r=e=>[...e].sort().join(``),i=n.find(e=>r(e)===r(t))??(n.length>0?e.t(t,n):void 0);return i&&e.n(t,i)<=Math.max(2,t.length/2)?`. Did you mean \`${i}\`?`:``}function u(e){if(e.length===0)return new t.R(`name a command

${o()}`);let n=t.r.map(({name:e})=>e),r=n.filter(t=>t.split(` `).length>1&&t.split(` `).includes(e[0])),i=e.slice(0,r.length>0?2:1).join(` `),a=r.length>0?`; there is ${r.map(e=>`\`sp ${e}\``).join(` and `)}`:l(i,n);return new t.R(`unknown command "${i}"${a}
See \`sp help\`.`)}exports.showHelp=i,exports.showVersion=r,exports.suggestion=l,exports.unknownCommand=u,exports.unknownFlag=function(e,n){let r=e.flags.map(e=>t.n[e].usage.split(` `)[0]);return new t.R(`unknown option ${n}${l(n,r)}
See \`sp help ${e.name}\`.`)},exports.usageOf=s;