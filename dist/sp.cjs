#!/usr/bin/env node
"use strict";require("./lib/shell.part.cjs").t(process.argv.slice(2),process.cwd()).then(e=>{process.exitCode=e});