const BN=require(process.env.LIB+'/lib/bn.js');
let seed=7;const rnd=n=>(seed=(seed*48271)%2147483647)%n;
const red=BN.red('k256'),g=new BN('79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798',16).toRed(red),seven=new BN(7).toRed(red);
let x=g,n=0;
for(let i=0;i<200000;i++){
  x=x.redSqr().redMul(x).redAdd(seven);
  const bytes=x.fromRed().toArrayLike(Buffer,'be',32);
  n+=bytes[rnd(32)];
}
console.log(n);
