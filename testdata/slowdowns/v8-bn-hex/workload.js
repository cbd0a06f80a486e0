const BN=require(process.env.LIB+'/lib/bn.js');
let seed=7;const rnd=n=>(seed=(seed*48271)%2147483647)%n;
const hex=n=>Array.from({length:n},()=>'0123456789abcdef'[rnd(16)]).join('');
const txs=JSON.parse(JSON.stringify(Array.from({length:2000},()=>({value:hex(22),price:hex(10),gas:hex(5),account:rnd(50)}))));
let n=0;
for(let round=0;round<250;round++){
  const spent=Array.from({length:50},()=>new BN(0));
  for(const t of txs)spent[t.account].iadd(new BN(t.price,16).mul(new BN(t.gas,16)).add(new BN(t.value,16)));
  for(const s of spent)n+=s.toString(10).length;
}
console.log(n);
