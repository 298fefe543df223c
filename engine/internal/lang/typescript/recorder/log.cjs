// Keeps the log of one thread: which of the project's functions ran, as V8's own coverage counts them.
'use strict';

const childProcess = require('node:child_process');
const { appendFileSync } = require('node:fs');
const { Session } = require('node:inspector');
const { syncBuiltinESMExports } = require('node:module');
const { basename, join } = require('node:path');
const threads = require('node:worker_threads');
const { Script, projectPath } = require('./lines.cjs');

const { stringify } = JSON; // tests may replace it
const OWNER_VARIABLE = 'RIPPLE_LEARN_OWNER'; // tells a child process which test started it
const FILE = join(process.env.RIPPLE_LEARN_LOGS, `node-${process.pid}-${threads.threadId}`);

// The packages whose processes only compile code.
const COMPILERS = /node_modules[\\/](esbuild|tsx)[\\/]/;

const session = new Session();
const post = Session.prototype.post;
const parent = process.env[OWNER_VARIABLE] && JSON.parse(process.env[OWNER_VARIABLE]);
const scripts = new Map(); // the project's, by V8's ID
const children = new Set(); // the processes and threads that have not ended
let loaded = []; // the scripts that are new since the last entry
let current = parent?.test; // the test that code runs for, if any
let spawned = false;
let isCounting = false;

// A session in its own thread is answered at once.
function ask(method, parameters) {
  let answer;
  post.call(session, method, parameters, (error, result) => {
    if (error) throw error;
    answer = result;
  });
  return answer;
}

function startCounting() {
  ask('Profiler.startPreciseCoverage', { callCount: true, detailed: false });
}

function noteScript({ url, scriptId, sourceMapURL }) {
  const path = isCounting && projectPath(url);
  if (!path) {
    return;
  }
  try {
    const script = new Script(path, ask('Debugger.getScriptSource', { scriptId }).scriptSource, sourceMapURL);
    scripts.set(scriptId, script);
    loaded.push(script);
  } catch {
    isCounting = false; // no later test can be said to have been seen whole
  }
}

// Starts to record, and calls a function before any script is run. It reports whether this process allows that.
function start(onScript) {
  try {
    session.connect();
  } catch {
    return false; // as in the one that `node --test` itself runs in
  }
  session.on('Debugger.scriptParsed', ({ params }) => {
    onScript();
    noteScript(params);
  });
  ask('Debugger.enable', { maxScriptsCacheSize: 0 });
  ask('Debugger.setSkipAllPauses', { skip: true });
  ask('Profiler.enable');
  startCounting();
  isCounting = true;
  watchSpawning();
  yieldToCoverage();
  return true;
}

// V8 has one set of counts, and reading resets it. So if the user measures coverage, nothing more is recorded.
function yieldToCoverage() {
  Session.prototype.post = function (method, ...rest) {
    if (method === 'Profiler.startPreciseCoverage') {
      isCounting = false;
    }
    return post.call(this, method, ...rest);
  };
}

function takeLines() {
  const ran = {};
  const add = (path, line) => (ran[path] ??= []).push(line);
  for (const script of loaded) {
    script.files().forEach((path) => (ran[path] ??= []));
  }
  const counted = isCounting && scripts.size > 0 ? ask('Profiler.takePreciseCoverage').result : [];
  for (const { scriptId, functions } of counted) {
    const script = scripts.get(scriptId);
    for (const entered of script ? functions : []) {
      if (entered.ranges[0].count > 0 && !script.isWhole(entered)) {
        script.placesOf(entered.ranges[0]).forEach(([path, line]) => add(path, line));
      }
    }
  }
  return ran;
}

// Writes what has run since the last entry, with any more that is known of its test.
function write(details) {
  const test = current && { ...current, ...details };
  if (test?.outcome && !isCounting) {
    test.outcome = 'unfinished';
  }
  const ran = takeLines();
  const isShared = test && !test.isolated && !parent;
  const loading = isShared ? loaded.flatMap((script) => script.files()).filter((path) => path !== test.file) : [];
  if (details || spawned || Object.keys(ran).length > 0) {
    try {
      appendFileSync(FILE, `${stringify({ test, ran, loading, spawned })}\n`, { mode: 0o600 });
    } catch (error) {
      if (error.code !== 'ENOENT') throw error; // or else this process has outlived the run
    }
  }
  loaded = [];
  spawned = false;
}

// Has code run for a file of tests from now on or, with none, for all.
function switchTo(file, { isolated = false } = {}) {
  const path = file && (projectPath(file) ?? file);
  if (path === current?.file) {
    return;
  }
  write();
  current = path ? { file: path, isolated } : undefined;
  spawned = Boolean(current) && children.size > 0;
  if (current) {
    process.env[OWNER_VARIABLE] = stringify({ test: current });
  } else {
    delete process.env[OWNER_VARIABLE];
  }
}

// Says how the current file's tests ended.
function end(passed) {
  write({ outcome: passed ? 'passed' : 'unfinished' });
  switchTo(undefined);
}

// Lets V8 free the modules of the tests that have ended, which its counts would keep alive.
function release() {
  if (isCounting) {
    ask('Profiler.stopPreciseCoverage');
    startCounting();
  }
}

// Notes that a process or a thread is being started, and reports whether it may run the project's code.
function noteSpawn(program) {
  const { stackTraceLimit, prepareStackTrace } = Error;
  const trace = {};
  Object.assign(Error, { stackTraceLimit: 50, prepareStackTrace: (_, sites) => sites });
  Error.captureStackTrace(trace);
  const files = trace.stack.map((site) => site.getFileName() ?? '');
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });

  const callers = files.filter((file) => file && file !== __filename && !file.startsWith('node:'));
  // Outside tests, runners start workers that keep logs of their own, and configuration asks git about the checkout.
  const isProjects = callers.some(projectPath) && !/^git( |$)/.test(basename(String(program)));
  const counts = !COMPILERS.test(callers[0] ?? '') && (Boolean(current) || isProjects);
  spawned ||= counts;
  return counts;
}

function follow(child, endings) {
  children.add(child);
  endings.forEach((event) => child.once(event, () => children.delete(child)));
}

function watchSpawning() {
  const { spawn } = childProcess.ChildProcess.prototype;
  childProcess.ChildProcess.prototype.spawn = function (options) {
    if (noteSpawn(options.file)) {
      follow(this, ['exit', 'close']);
    }
    return spawn.call(this, options);
  };
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    const run = childProcess[name];
    childProcess[name] = (program, ...rest) => {
      noteSpawn(program);
      return run(program, ...rest);
    };
  }
  threads.Worker = class Worker extends threads.Worker {
    constructor(file, options) {
      super(file, options);
      if (noteSpawn(file)) {
        follow(this, ['exit']);
      }
    }
  };
  syncBuiltinESMExports();
}

module.exports = { isChild: Boolean(parent), start, write, switchTo, end, release };
