// Finds where the code that V8 ran is in the project's files, whatever compiled it on the way.
'use strict';

const { existsSync, readFileSync, realpathSync } = require('node:fs');
const { SourceMap } = require('node:module');
const { dirname, isAbsolute, join, resolve, sep } = require('node:path');
const { fileURLToPath } = require('node:url');

const ROOT = join(realpathSync(process.env.RIPPLE_LEARN_ROOT), sep);
const ANY_LINE = 0;

// The heading of the function that Vitest, or Jest before version 30, puts around a module.
const WRAPPER = /^(?:'use strict';async \(__vite_ssr_[^)]*\)|\(\{"Object\.<anonymous>":function\()/;

function toPath(url) {
  return url.startsWith('file:') ? fileURLToPath(url) : url.replace(/\?.*/, '');
}

// Returns the real path of a file of the project, or undefined for any other.
function projectPath(url) {
  let path;
  try {
    path = toPath(url);
    path = isAbsolute(path) ? realpathSync.native(path) : '';
  } catch {
    return undefined; // it names no file
  }
  return path.startsWith(ROOT) && !path.includes(`${sep}node_modules${sep}`, ROOT.length - 1) ? path : undefined;
}

function readMap(url, path) {
  try {
    if (url.startsWith('data:')) {
      return { payload: JSON.parse(Buffer.from(url.slice(url.indexOf(',') + 1), 'base64')), folder: dirname(path) };
    }
    const file = resolve(dirname(path), toPath(url));
    return { payload: JSON.parse(readFileSync(file, 'utf8')), folder: dirname(file) };
  } catch {
    return undefined; // then the script is compared with its file
  }
}

// A Script is a file of the project as V8 was given it.
class Script {
  constructor(path, code, mapURL) {
    this.path = path;
    this.lineStarts = [0, ...Array.from(code.matchAll(/\n/g), (match) => match.index + 1)];
    this.length = code.length;
    this.wrapperEnd = WRAPPER.exec(code)?.[0].length ?? 0;
    this.known = new Map();
    const map = mapURL && readMap(mapURL, path);
    if (map && Array.isArray(map.payload.sources)) {
      this.map = new SourceMap(map.payload);
      this.sources = new Map(map.payload.sources.map((source) => [source, this.findSource(source, map)]));
    } else {
      this.linesBefore = this.findText(code);
    }
  }

  findSource(source, { payload, folder }) {
    const path = resolve(folder, toPath(payload.sourceRoot ?? ''), toPath(source ?? ''));
    return existsSync(path) ? projectPath(path) : this.path;
  }

  // Returns how many lines a wrapper has put before the file's text, or undefined if that is not in the code.
  findText(code) {
    const text = readFileSync(this.path, 'utf8').replace(/^\uFEFF/, '');
    const start = code.indexOf(text);
    if (start >= 0) {
      return this.lineOf(start);
    }
    const hasOnlyLostTypes = text.split('').every((unit, i) => unit === code[i] || /[\s;]/.test(code[i] ?? '-'));
    return hasOnlyLostTypes ? 0 : undefined;
  }

  // Counts from zero.
  lineOf(offset) {
    let [low, high] = [0, this.lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      [low, high] = this.lineStarts[middle] <= offset ? [middle, high] : [low, middle];
    }
    return low;
  }

  // Returns the paths of the files that the script was made from.
  files() {
    return this.map ? [...this.sources.values()].filter(Boolean) : [this.path];
  }

  // Reports whether a function is the script itself, or the wrapper that a runner has put around it.
  isWhole({ functionName, ranges: [{ startOffset, endOffset }] }) {
    const isScript = functionName === '' && startOffset === 0 && endOffset === this.length;
    return isScript || (startOffset < this.wrapperEnd && this.lineOf(endOffset) === this.lineOf(this.length));
  }

  // Returns some [path, line] that lie in a function.
  placesOf({ startOffset, endOffset }) {
    const key = `${startOffset}-${endOffset}`;
    if (!this.known.has(key)) {
      this.known.set(key, this.map ? this.mapped(startOffset, endOffset - 1) : this.unmapped(startOffset));
    }
    return this.known.get(key);
  }

  unmapped(offset) {
    const isKnown = this.linesBefore !== undefined;
    return [[this.path, isKnown ? Math.max(this.lineOf(offset) - this.linesBefore, 0) + 1 : ANY_LINE]];
  }

  // A map need not have either end of a function, and then gives the place before. So the middle is tried too.
  mapped(first, last) {
    return [first, (first + last) >> 1, last].flatMap((offset) => {
      const line = this.lineOf(offset);
      const entry = this.map.findEntry(line, offset - this.lineStarts[line]);
      const path = this.sources.get(entry.originalSource);
      return path ? [[path, entry.originalLine + 1]] : [];
    });
  }
}

module.exports = { Script, projectPath };
