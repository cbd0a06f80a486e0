const {SourceMapGenerator,SourceMapConsumer,SourceNode}=require(process.env.LIB);
let seed=7;const rnd=n=>(seed=(seed*48271)%2147483647)%n;
const map=new SourceMapGenerator({file:'bundle.js'});let code='';
for(let line=1;line<=12000;line++){
  code+=`var value${line} = compute(${rnd(999)});\n`;
  for(const column of[0,4,16])map.addMapping({generated:{line,column},original:{line:line%300+1,column},source:`src/m${line/300|0}.js`});
}
const json=map.toString();let n=0;
for(let build=0;build<5;build++){ // put a banner on the bundle and keep its map
  const node=SourceNode.fromStringWithSourceMap(code,new SourceMapConsumer(json));
  node.prepend(`/* build ${build} */\n`);
  const out=node.toStringWithSourceMap({file:'out.js'});n+=out.code.length+out.map.toString().length;
}
console.log(n);
