// Tells the log where each file of tests begins and ends, under Jest, Vitest, Mocha and node:test.
// If a runner is not as it is expected to be, no test ends, and so none is ever dropped.
'use strict';

const { createHook } = require('node:async_hooks');
const Module = require('node:module');
const { isMainThread } = require('node:worker_threads');

const PACKAGE_MANAGER = /(^|[\\/])(npm|npx|pnpm|yarn|corepack)(-cli)?(\.c?js)?$/;

// With NODE_V8_COVERAGE, Node.js itself is reading V8's counts.
const isWanted = process.env.RIPPLE_LEARN_LOGS && !process.env.NODE_V8_COVERAGE && process.features.inspector;
const log = isWanted && !PACKAGE_MANAGER.test(process.argv[1] ?? '') && require('./log.cjs');

// Calls a function on each of some CommonJS modules, once that has been loaded.
function onLoad(watchers) {
  const { load } = Module.prototype;
  Module.prototype.load = function (file) {
    const result = load.call(this, file);
    watchers.find(([pattern]) => pattern.test(file))?.[1](this);
    return result;
  };
}

function watchJest(module) {
  const runFile = module.exports.default ?? module.exports;
  module.exports = async (globalConfig, config, environment, runtime, file, ...rest) => {
    log.switchTo(file, { isolated: true });
    let result;
    try {
      result = await runFile(globalConfig, config, environment, runtime, file, ...rest);
      return result;
    } finally {
      const hasRun = result?.numPassingTests > 0 && !result.testExecError;
      log.end(hasRun && result.numFailingTests + result.numPendingTests === 0);
      log.release();
    }
  };
}

// Mocha loads all the files, and then runs their suites, in one process.
function watchMocha({ exports: Mocha }) {
  for (const name of ['loadFiles', 'loadFilesAsync']) {
    const load = Mocha.prototype[name];
    Mocha.prototype[name] = function (...parameters) {
      this.suite.on('pre-require', (_context, file) => log.switchTo(file));
      this.suite.on('post-require', () => log.switchTo(undefined));
      return load.apply(this, parameters);
    };
  }
  const { run } = Mocha.Runner.prototype;
  Mocha.Runner.prototype.run = function (...parameters) {
    followMochaRun(this);
    return run.apply(this, parameters);
  };
}

function followMochaRun(runner) {
  const waiting = new Map(); // by file: its tests that have not passed, whether or not they are chosen
  const add = (file, n) => file && waiting.set(file, (waiting.get(file) ?? 0) + n);
  runner.suite.eachTest((test) => add(test.file, 1));
  const files = [...waiting.keys()];
  runner.on('suite', (suite) => suite.root || log.switchTo(suite.file));
  runner.on('suite end', (suite) => suite.parent?.root && log.switchTo(undefined));
  runner.on('test', (test) => log.switchTo(test.file));
  runner.on('hook', (hook) => hook.parent?.root && /^"after all"/.test(hook.title) && log.switchTo(undefined));
  runner.on('pass', (test) => add(test.file, -1));
  runner.on('fail', (test) => add(test.file ?? test.parent?.file, Infinity));
  runner.prependListener('end', () => {
    for (const file of files) {
      log.switchTo(file);
      log.end(waiting.get(file) === 0);
    }
  });
}

// A worker of Vitest keeps its state in a global, where `current` is a task of the file that is running.
let vitestState;

function watchVitest() {
  const state = globalThis.__vitest_worker__;
  if (!state || state === vitestState) {
    return;
  }
  vitestState = state;
  let current;
  let file;
  const set = (task) => {
    current = task;
    if (task) {
      file = task.file ?? task;
      const { isolate, pool, poolOptions } = state.config;
      log.switchTo(file.filepath, { isolated: isolate !== false && poolOptions?.[pool]?.isolate !== false });
    } else if (file) {
      log.end(hasPassed(file));
      file = undefined;
    }
  };
  set(state.current);
  Object.defineProperty(state, 'current', { get: () => current, set, configurable: true, enumerable: true });
}

function hasPassed(task) {
  return task.mode === 'todo' || (task.result?.state === 'pass' && (task.tasks ?? []).every(hasPassed));
}

// node:test gives each file a process, in which each test is an asynchronous resource.
function watchNodeTest() {
  const tests = [];
  createHook({ init: (_id, type, _trigger, resource) => type === 'Test' && tests.push(resource) }).enable();
  const isFiltered = /--test-(\w+-pattern|only)/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`);
  log.switchTo(process.argv[1], { isolated: true });
  return (code) => log.end(code === 0 && !isFiltered && tests.length > 0 && !tests.some((test) => test.skipped));
}

if (log && log.start(log.isChild ? () => {} : watchVitest)) {
  let atExit = () => log.write();
  if (!log.isChild) {
    onLoad([
      [/[\\/]jest-circus[\\/](build[\\/])?runner\.js$/, watchJest],
      [/[\\/]mocha[\\/]lib[\\/]mocha\.c?js$/, watchMocha],
    ]);
    if (process.env.NODE_TEST_CONTEXT && isMainThread) {
      atExit = watchNodeTest();
    }
  }
  process.on('exit', (code) => atExit(process.exitCode ?? code));
}
