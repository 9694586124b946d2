const { readFileSync } = require('node:fs');
const path = require('node:path');
const Runtime = require('jest-runtime').default;

const TEST_FOLDER = path.join(__dirname, '..', path.sep);
const REPLACES_MODULES = /\bjest\s*\.(?:mock|doMock|resetModules|isolateModules)/;

let sharedModules;

/**
 * Loads `src` and the packages once for all test files of a worker. Jest would load them anew for each file, and V8
 * would optimize them anew, which takes longer than most tests do. Files below `test` are still loaded for each.
 * A test file that calls `jest.mock` or `jest.resetModules` gets modules of its own, as all do in watch mode and for
 * coverage.
 */
module.exports = class extends Runtime {
  constructor(config, environment, resolver, transformer, cacheFS, coverage, testPath, globalConfig) {
    super(config, environment, resolver, transformer, cacheFS, coverage, testPath, globalConfig);
    const { watch, watchAll, collectCoverage } = globalConfig;
    if (watch || watchAll || collectCoverage || REPLACES_MODULES.test(readFileSync(testPath, 'utf8'))) return;
    sharedModules ??= new Runtime(
      config,
      environment,
      resolver,
      transformer,
      cacheFS,
      coverage,
      testPath,
      globalConfig,
    );
    this.shared = sharedModules;
  }

  requireModuleOrMock(from, name) {
    const isOfTests = name.startsWith('.')
      ? path.resolve(path.dirname(from), name).startsWith(TEST_FOLDER)
      : name.startsWith('@jest/');
    return this.shared && !isOfTests
      ? this.shared.requireModuleOrMock(from, name)
      : super.requireModuleOrMock(from, name);
  }

  getSourceMaps() {
    const own = super.getSourceMaps();
    const get = (file) => own.get(file) ?? this.shared?.getSourceMaps().get(file);
    // Both maps still grow as modules load, so they cannot be merged here.
    return Object.assign(new Map(), { get });
  }
};
