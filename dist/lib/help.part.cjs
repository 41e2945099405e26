"use strict";Object.defineProperty(exports,Symbol.toStringTag,{value:`Module`});const e=require("./esm.part.cjs"),t=require("./core.part.cjs"),n=require("./shell.part.cjs"),r=async()=>(n.c(t.dt),0),i=async({args:e})=>{let t=e[0]===`help`?e.slice(1):e,r=n.r.filter(({name:e})=>e.split(` `).every((e,n)=>(t[n]??e)===e));if(r.length===0)throw u(t);return n.c(t.length===0?o():r.map(c).join(`

`)),0};function a(e){let t=Math.max(...e.map(([e])=>e.length));return e.map(([e,n])=>`  ${e.padEnd(t)}  ${n}`).join(`
`)}function o(){return`Usage: sp <command> [options]

Records the evidence for each task, and refuses to close one without it.

Commands:
${a(n.r.map(({name:e,args:t=``,help:n})=>[`${e} ${t}`,n]))}

A small change:  sp quick "<what>", sp test 1 --expect fail, sp test 1 --expect pass, sp done 1, sp finish
More on one:     sp help <command>
Exit codes:      0 done, 1 a rule is not met, 2 wrong usage, 3 a fault in sp`}function s({name:e,args:t,flags:n,takesCommand:r}){return[`Usage: sp`,e,t,n.length>0&&`[options]`,r&&`[-- command]`].filter(Boolean).join(` `)}function c(e){let t=e.flags.map(e=>{let{usage:t,help:r,choices:i}=n.n[e];return[i?t.replace(/<.*>/,i.join(`|`)):t,r]});return[s(e),e.help,t.length>0&&`Options:
${a(t)}`].filter(Boolean).join(`

`)}function l(t,n){let r=e=>[...e].sort().join(``),i=n.find(e=>r(e)===r(t))??(n.length>0?e.t(t,n):void 0);return i&&e.n(t,i)<=Math.max(2,t.length/2)?`. Did you mean \`${i}\`?`:``}function u(e){if(e.length===0)return new n.R(`name a command

${o()}`);let t=n.r.map(({name:e})=>e),r=t.filter(t=>t.split(` `).length>1&&t.split(` `).includes(e[0])),i=e.slice(0,r.length>0?2:1).join(` `),a=r.length>0?`; there is ${r.map(e=>`\`sp ${e}\``).join(` and `)}`:l(i,t);return new n.R(`unknown command "${i}"${a}
See \`sp help\`.`)}exports.showHelp=i,exports.showVersion=r,exports.suggestion=l,exports.unknownCommand=u,exports.unknownFlag=function(e,t){let r=e.flags.map(e=>n.n[e].usage.split(` `)[0]);return new n.R(`unknown option ${t}${l(t,r)}
See \`sp help ${e.name}\`.`)},exports.usageOf=s;