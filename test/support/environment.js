const { runInContext } = require('node:vm');
const { TestEnvironment } = require('jest-environment-node');

const BUILT_INS = `Array, Boolean, Error, Function, JSON, Map, Math, Number, Object, Reflect, RegExp, Set, String, Symbol,
  TypeError, WeakMap, WeakSet, BigInt, Buffer, Uint8Array, parseInt, parseFloat, isNaN, isFinite`;

/** Jest's Node environment, which is tidied after a test file and then serves the next one. */
class ReusedEnvironment extends TestEnvironment {
  constructor(...args) {
    super(...args);
    // Jest serves globals through a proxy, which makes each mention of `Object` a call that V8 cannot optimize.
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
    this.globalNames = new Set(Reflect.ownKeys(this.global));
  }

  async teardown() {
    this.fakeTimersModern.useRealTimers();
    for (const name of Reflect.ownKeys(this.global))
      if (!this.globalNames.has(name)) Reflect.deleteProperty(this.global, name);
    const { env } = this.global.process;
    for (const name of Object.keys(env)) delete env[name];
    Object.assign(env, process.env);
  }
}

let environment;

/** Gives all test files of a worker one environment, in which `runtime.js` can keep modules loaded. */
module.exports = function (...args) {
  return (environment ??= new ReusedEnvironment(...args));
};
