// Loaded by `vmstats record` into every Node process, as the last of the flags that it adds.
// It hides those flags from the program, and keeps them from changing what the program's own do.
'use strict';

const fs = require('fs');
const dumps = `${__dirname}/../../../dumps/`;

// As in recorder.c.
const DEOPT_FLAGS = ['--log-deopt', '--redirect-code-traces', `--redirect-code-traces-to=${dumps}.traces`];
const UNFIT = /^--(snapshot-blob|(experimental-)?permission$|logfile=)/;
const TRACES = /^--(trace.(deopt|opt|osr$|turbo)|log.deopt$|print.+code$)/;
const has = (args, pattern) => args.some((word) => pattern.test(word));

// Nothing that fails here, as under Node's permission model, is the program's concern.
function attempt(action) {
    try {
        return action();
    } catch {
        return undefined;
    }
}

const ownLogs = () => fs.readdirSync(dumps).filter((name) => name.includes(`-${process.pid}-`));

// NODE_OPTIONS refuses V8's flags, so they are handed on where the program starts Node by its path.
// All ways to start a process end in these two functions, and the program sees neither.
function handOn(logFlags) {
    const withFlags = (file, args) => {
        if (file !== process.execPath || !Array.isArray(args) || has(args, UNFIT)) return args;
        return [args[0], ...logFlags, ...(has(args, TRACES) ? [] : DEOPT_FLAGS), '--require', __filename,
            ...args.slice(1)];
    };
    const wrap = (owner) => {
        const spawn = owner.spawn;
        owner.spawn = function (first, ...rest) {
            if (typeof first === 'string') rest[0] = withFlags(first, rest[0]);
            else first = { ...first, args: withFlags(first.file, first.args) };
            return spawn.call(this, first, ...rest);
        };
    };
    const warns = !process.noDeprecation;
    if (warns) process.noDeprecation = true;
    attempt(() => {
        wrap(process.binding('process_wrap').Process.prototype);
        wrap(process.binding('spawn_sync'));
    });
    if (warns) delete process.noDeprecation;
}

// --log-deopt was left out, since it prints a trace. If the program asks for that one, it is free.
function logDeoptsIfTraced() {
    if (has(process.execArgv, /^--(trace|log).deopt/)) require('v8').setFlagsFromString('--log-deopt');
    else fs.writeFileSync(`${dumps}${process.pid}.gap`, 'vmstats-gap v8 deopts unseen ' +
        'logging deopts would have added to a trace that the command asks for\n');
}

// Without concurrent compilation, a running loop would stay in Maglev's code for good, where a plain
// run moves on to TurboFan's. This is set here because older versions refuse the flag.
function letLoopsReachTurboFan() {
    if (parseInt(process.versions.v8, 10) >= 12 && !has(process.execArgv, /^--(maglev.osr|concurrent.recompilation)$/))
        require('v8').setFlagsFromString('--no-maglev-osr');
}

// V8 opens this file at each deopt, and aborts if it cannot, as after the process changed its user.
function shareTraces() {
    fs.appendFileSync(`${dumps}.traces`, '');
    fs.chmodSync(`${dumps}.traces`, 0o666);
}

// A program that asks for V8's log gets ours, where it expects its own.
function keepOwnLog() {
    if (!has(process.execArgv, /^--(prof|log([-_].+)?)$/)) return;
    const folder = process.cwd();
    process.on('exit', () => attempt(() => ownLogs().forEach((name) =>
        fs.copyFileSync(dumps + name, `${folder}/${name.replace(/\d+\.log$/, 'v8.log')}`))));
}

// A package manager's own log is of no interest once it has started another Node.
function dropLauncherLog() {
    if (!/\/(npm|npx|pnpm|yarn)(-cli)?(\.c?js)?$/.test(process.argv[1] || '')) return;
    process.on('exit', () => attempt(() => {
        const logs = ownLogs();
        if (fs.readdirSync(dumps).filter((name) => name.startsWith('isolate-')).length > logs.length)
            logs.forEach((name) => fs.unlinkSync(dumps + name));
    }));
}

const end = process.execArgv.indexOf(__filename) + 1;
const start = process.execArgv.lastIndexOf('--log-ic', end);
if (end > 0 && start >= 0) {
    delete require.cache[__filename];
    // The program must not see the flags: a Worker refuses them.
    const flags = process.execArgv.splice(start, end - start);
    handOn(flags.slice(0, flags.indexOf('--no-concurrent-recompilation') + 1));
    attempt(flags.includes('--log-deopt') ? shareTraces : logDeoptsIfTraced);
    attempt(letLoopsReachTurboFan);
    attempt(keepOwnLog);
    dropLauncherLog();
}
