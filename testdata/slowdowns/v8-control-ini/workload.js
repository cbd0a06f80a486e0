const ini=require(process.env.LIB);
let seed=7;const rnd=n=>(seed=(seed*48271)%2147483647)%n;
let s='; settings\n';for(let i=0;i<40;i++)s+=`[server.node${i}]\nhost = host${rnd(999)}.example.org\nport = ${rnd(9999)}\nenabled = true\ntitle = "Node ${i}"\npaths[] = /var/lib/a${i}\npaths[] = /var/lib/b${i} ; spare\n\n`;
let n=0;for(let i=0;i<900;i++){const c=ini.parse(s);c.server.node3.port=i;n+=ini.stringify(c).length}
console.log(n);
