const JSON5=require(process.env.LIB+'/lib');
let seed=7;const rnd=n=>(seed=(seed*48271)%2147483647)%n;
let s='// a level\n{tiles:[\n';
for(let i=0;i<300;i++)s+=`{id:${i},x:${rnd(99)},y:${rnd(99)},t:'${'abc'[rnd(3)]}',adj:[${rnd(9)},${rnd(9)},${rnd(9)},${rnd(9)}]},\n`;
s+="],saved:'2020-01-01'}";
let n=0;for(let i=0;i<200;i++)n+=JSON5.parse(s,(k,v)=>k==='saved'?new Date(v):v).tiles.length;
console.log(n);
