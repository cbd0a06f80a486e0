// Makes a large V8 log, as a web framework does that gives each request a shape of its own.
// usage: node --log-deopt --log-ic --prof --no-log-source-code requests.js [REQUESTS]
'use strict';
const { EventEmitter } = require('node:events');

const FIELDS = 40;
const handlers = Array.from({ length: FIELDS }, (_, field) =>
  new Function('request', `request.field${field} = request.id; return request.field${field};`));

let sum = 0;
for (let id = 0; id < Number(process.argv[2] ?? 12000); id++) {
  const request = Object.setPrototypeOf({ id }, Object.create(EventEmitter.prototype));
  EventEmitter.call(request);
  request.on('end', () => sum++);
  for (const handler of handlers) sum += handler(request);
  request.emit('end');
}
console.log(sum);
