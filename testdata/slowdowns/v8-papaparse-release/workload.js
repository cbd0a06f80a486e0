const Papa=require(process.env.LIB);
let seed=7;const rnd=n=>(seed=(seed*48271)%2147483647)%n;
let csv='id,city,note,amount\n';
for(let i=0;i<3000;i++)csv+=`${i},${['Oslo','Lima','Pune'][rnd(3)]},"order ${rnd(999)}, boxed",${rnd(9999)/100}\n`;
let n=0;
for(let upload=0;upload<2500;upload++){ // show the first rows of each upload
  const {data,meta}=Papa.parse(csv,{header:true,preview:100,delimiter:',',newline:'\n',dynamicTyping:true});
  n+=meta.fields.length+data[50].amount;
}
console.log(n);
