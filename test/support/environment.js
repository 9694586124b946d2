const { runInContext } = require('node:vm');
const { TestEnvironment } = require('jest-environment-node');

const BUILT_INS = `Array, Boolean, Error, Function, JSON, Map, Math, Number, Object, Reflect, RegExp, Set, String, Symbol,
  TypeError, WeakMap, WeakSet, BigInt, Buffer, Uint8Array, parseInt, parseFloat, isNaN, isFinite`;

/**
 * Jest's Node environment, with the language's built-ins as constants. Jest serves every global through a proxy,
 * which makes each mention of `Object` or `Array` a slow call that V8 cannot optimize.
 */
module.exports = class extends TestEnvironment {
  constructor(...args) {
    super(...args);
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
  }
};
