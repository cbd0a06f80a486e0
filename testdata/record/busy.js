// Works in a worker that is terminated and in a child process, and waits in the main thread.
const {execSync, spawnSync} = require('child_process');
const {Worker, isMainThread, parentPort} = require('worker_threads');

function work(items) {
    let total = 0;
    for (let i = 0; i < 5e7; i++) total += items[i & 1].cents & 1;
    return total;
}

function inChild() {
    work([{cents: 1}, {cents: 2}]);
    work([{cents: 1}, {extra: 0, cents: 2}]);
    console.log('priced');
}

function inWorker() {
    for (;;) parentPort.postMessage(work([{cents: 1}, {cents: 2}]));
}

function waits() {
    execSync('sleep 0.3');
}

if (!isMainThread) {
    inWorker();
} else if (process.argv[2]) {
    inChild();
} else {
    waits();
    spawnSync(process.execPath, [__filename, 'child'], {stdio: 'inherit'});
    const worker = new Worker(__filename).once('message', () => worker.terminate());
}
