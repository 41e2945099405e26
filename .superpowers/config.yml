version: 1
testCommand: npm test
testFilesCommand: npx vitest run {files}
gate:
  rules:
    no-ledger: note
