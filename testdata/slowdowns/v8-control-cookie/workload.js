const cookie = require(`${process.env.LIB}/index.js`);
const header = Array.from({ length: 12 }, (_, i) => ` name${i} = "value${i}" `).join(";");
let size = 0;
for (let i = 0; i < 150000; i++) size += cookie.serialize("id", cookie.parse(header).name3).length;
