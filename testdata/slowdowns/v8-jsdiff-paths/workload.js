const fs = require("fs");
fs.writeFileSync("base.mjs", fs.readFileSync(`${process.env.LIB}/diff/base.js`));
import("./base.mjs").then(({ default: Diff }) => {
  const text = (step) => Array.from({ length: 700 }, (_, i) => "abcdefg"[(i * i * step + (i >> 2)) % 7]).join("");
  for (let i = 0; i < 4; i++) new Diff().diff(text(i + 1), text(i + 2));
});
