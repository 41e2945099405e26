#!/usr/bin/env node
"use strict";require("./lib/core.cjs").Er(process.argv.slice(2),process.cwd()).then(e=>{process.exitCode=e});