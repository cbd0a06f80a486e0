// Parses Node's own library with the copy of acorn that Node carries.
// usage: node --expose-internals parse.js
'use strict';
const { Parser } = require('internal/deps/acorn/acorn/dist/acorn');
const library = Object.entries(process.binding('natives')).filter(([name]) => /^internal\/(?!deps)/.test(name));

let statements = 0;
for (let round = 0; round < 8; round++) {
  for (const [, source] of library)
    statements += Parser.parse(source, { ecmaVersion: 'latest', allowReturnOutsideFunction: true }).body.length;
}
console.log(statements);
