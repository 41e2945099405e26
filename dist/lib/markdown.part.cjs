"use strict";const e=require("./shell.part.cjs"),t=/@|#(?=\w)|GH-(?=\d)|:(?=\/\/|[\w+-]{1,40}:)|www(?=\.|$)/gi;function n(t){return e.i(t).replace(/\s+/g,` `)}function r(e,t){return e.length>t?`${e.slice(0,t-1).replace(/[\uD800-\uDBFF]$/,``)}…`:e}function i(e){return n(e).replace(/[\\`*_[\]<>~&$]|#(?!\w)/g,`\\$&`).replace(t,`$&&#8203;`).replace(/^( ?\d*)([-+=.)])(?=[ =-]|$)/,`$1\\$2`).replaceAll(`|`,`&#124;`)}function a(e){return e.replace(/`{20}(?=`)/g,`$&​`)}function o(e,t){let n=(e.match(/`+/g)??[]).reduce((e,t)=>Math.max(e,t.length),0);return"`".repeat(Math.max(t,n+1))}function s(e){let t=a(n(e)).trim()||` `,r=o(t,1);return r.length>1?`${r} ${t} ${r}`:`${r}${t}${r}`}function c(e){return n(e).split(/`([^`]+)`(?!`)/).map((e,t)=>t%2==1?s(e):i(e)).join(``)}function l(t){let n=a(e.i(t.join(`
`))),r=o(n,3);return`${r}text
${n}
${r}`}function u(e){return e.map(e=>`- ${e.trimStart().replaceAll(`
`,`
  `)}`).join(`
`)}function d(e,t){let n=e=>e.replaceAll(`\\|`,`\\​|`).replaceAll(`|`,`\\|`),r=e=>`| ${e.map(n).join(` | `)} |`;return t.length>0?[e,e.map(()=>`---`),...t].map(r).join(`
`):``}function f(e,t){return t&&`<details><summary>${e}</summary>

${t}

</details>`}function p(e,t){return t&&`${e}

${t}`}function m(...e){return e.filter(Boolean).join(`

`)}Object.defineProperty(exports,"a",{enumerable:!0,get:function(){return f}}),Object.defineProperty(exports,"c",{enumerable:!0,get:function(){return c}}),Object.defineProperty(exports,"d",{enumerable:!0,get:function(){return i}}),Object.defineProperty(exports,"i",{enumerable:!0,get:function(){return l}}),Object.defineProperty(exports,"l",{enumerable:!0,get:function(){return p}}),Object.defineProperty(exports,"n",{enumerable:!0,get:function(){return r}}),Object.defineProperty(exports,"o",{enumerable:!0,get:function(){return u}}),Object.defineProperty(exports,"r",{enumerable:!0,get:function(){return s}}),Object.defineProperty(exports,"s",{enumerable:!0,get:function(){return n}}),Object.defineProperty(exports,"t",{enumerable:!0,get:function(){return m}}),Object.defineProperty(exports,"u",{enumerable:!0,get:function(){return d}});