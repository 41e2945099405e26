"use strict";const e=require("./dist.part.cjs"),t=require("./shell.part.cjs"),n=require("./parse.part.cjs");var r=e.t();function i(e){return e.startsWith(`riskPaths.`)?[`riskPaths`,e.slice(10)]:e.split(`.`)}function a(e,r){let a=i(r).reduce((e,t)=>e&&typeof e==`object`?new Map(Object.entries(e)).get(t):void 0,e);if(a===void 0&&!r.startsWith(`riskPaths.`))throw new t.R(n.o(r));return a??null}function o(e,o,s){let c=i(o);if(o===`version`)throw new t.R("`version` is the file's format, and cannot be set");if(!n.a.has(o)&&c[0]!==`riskPaths`)throw new t.R(n.o(o));let l=n.i(e,t.O),u=c.slice(0,-1);u.length>0&&!(0,r.isCollection)(l.getIn(u,!0))&&l.setIn(u,l.createNode({}));let d=e=>{let t=l.getIn(c,!0);(0,r.isScalar)(t)&&typeof e!=`object`?(t.value=e,t.source=void 0):l.setIn(c,l.createNode(e,{flow:Array.isArray(e)}))};d(function(e,i){let a=n.a.get(e)?.kind;if(a===`list`&&!i.startsWith(`[`))return i.split(/\s*,\s*(?![^{]*})/);if(a!==`list`&&a!==`map`)return i;let o=(0,r.parseDocument)(i);try{if(o.errors.length===0)return o.toJS()}catch{}throw new t.R(`${n.s(e,i)}, with each glob in quotes`)}(o,s));let{config:f,problems:p}=n.t(l),m=p.find(e=>c.every((t,n)=>(e.path[n]??t)===t));if(m)throw new t.R(m.message);return f&&d(a(f,o)),l.toString({lineWidth:0,flowCollectionPadding:!1})}Object.defineProperty(exports,"n",{enumerable:!0,get:function(){return a}}),Object.defineProperty(exports,"r",{enumerable:!0,get:function(){return o}}),Object.defineProperty(exports,"t",{enumerable:!0,get:function(){return`# The team's rules for sp. The gate reads this file from the base branch, so a pull request cannot relax its own check.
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
`}});