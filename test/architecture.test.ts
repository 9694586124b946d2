import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { BUILT_IN_VERSIONS, builtInCatalog } from '../src/catalog/built-in';
import { reachable } from '../src/core/graph';
import { TENANT_KIND } from '../src/cozystack/applications';
import { describeKind } from '../src/cozystack/describe-kind';
import { KIND_LOADERS } from '../src/cozystack/kinds';

const SRC = path.join(__dirname, '../src');

/** The code of each module without its comments, by its path below `src` without the extension. */
const MODULES = new Map(
  readdirSync(SRC, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => [
      file.replaceAll(path.sep, '/').replace(/\.ts$/, ''),
      readFileSync(path.join(SRC, file), 'utf8').replace(/^\s*(?:\/\*[^]*?\*\/|\/\/.*)/gm, ''),
    ]),
);

/** The modules that one imports in any way: as values, as types or lazily. */
function importsOf(module: string): string[] {
  const specifiers = MODULES.get(module)?.matchAll(/(?:from |import |import\(|require\()'(\.[^']*)'/g) ?? [];
  return [...specifiers]
    .map(([, specifier]) => path.posix.join(path.posix.dirname(module), specifier))
    .flatMap((target) => [target, `${target}/index`].filter((each) => MODULES.has(each)).slice(0, 1));
}

describe('imports', () => {
  /** Public types that mention each other in their members. jsii needs those types by name, so one import points back. */
  const MUTUAL_PUBLIC_TYPES = [
    // `Application.tenant` is a Tenant, and `Tenant.tuneEtcd` returns an Application.
    'constructs/application -> constructs/tenant',
    // `peerWith` takes the generated class, which extends the base that declares it.
    'constructs/app-bases/virtual-private-cloud -> constructs/apps/virtual-private-cloud',
    // `dependsOn` takes other components.
    'constructs/rendered-component-props -> constructs/rendered-component',
  ];

  function importsInCycles(ignored: readonly string[]): string[] {
    const graph = new Map(
      [...MODULES.keys()].map((from) => [from, importsOf(from).filter((to) => !ignored.includes(`${from} -> ${to}`))]),
    );
    const behind = new Map([...graph.keys()].map((from) => [from, reachable([from], (each) => graph.get(each) ?? [])]));
    return [...graph].flatMap(([from, targets]) =>
      targets.filter((to) => behind.get(to)?.has(from)).map((to) => `${from} -> ${to}`),
    );
  }

  test('form no cycle', () => expect(importsInCycles(MUTUAL_PUBLIC_TYPES)).toEqual([]));

  test('that are excused would still form one', () =>
    expect(importsInCycles([])).toEqual(expect.arrayContaining(MUTUAL_PUBLIC_TYPES)));
});

describe('application kinds', () => {
  const engines = [...MODULES.keys()].filter((module) => /^(?:model|review|codegen)\//.test(module));
  const kinds = Object.keys(KIND_LOADERS).filter((kind) => kind !== TENANT_KIND);
  const names = `(?:${kinds.join('|')})`;
  /** A kind as a string, as a key, as a method or as a property. */
  const NAMES_A_KIND = new RegExp(`['"\`]${names}['"\`]|(?:^\\s*\\*?|[{,] )${names}[:(]|(?<!Kinds)\\.${names}\\b`);
  /** Flux has a kind of source that is called Bucket too. */
  const NAMES_FLUX_SOURCES = /fluxSourceType|GitRepository/;

  test.each(["kind === 'Postgres'", '  *Kafka(values) {', '{ Etcd: 1 }', 'kinds.Redis'])(
    'the search for names finds %s',
    (line) => expect(line).toMatch(NAMES_A_KIND),
  );

  test('are not named by an engine: what is known about one belongs in src/cozystack/kinds', () => {
    const lines = engines.flatMap((module) =>
      (MODULES.get(module) ?? '')
        .split('\n')
        .filter((line) => NAMES_A_KIND.test(line) && !NAMES_FLUX_SOURCES.test(line))
        .map((line) => `${module}: ${line.trim()}`),
    );
    expect(engines).toContain('model/rules/applications');
    expect(lines).toEqual([]);
  });

  test('are not imported by an engine, which asks describeKind', () => {
    expect(engines.filter((module) => importsOf(module).some((to) => to.startsWith('cozystack/kinds/')))).toEqual([]);
  });

  test('are all described, and any other description is of a retired kind', () => {
    const shipped = new Set(BUILT_IN_VERSIONS.flatMap((each) => Object.keys(builtInCatalog(each).kinds)));
    const current = Object.keys(KIND_LOADERS).filter((kind) => !describeKind(kind).replacement);
    expect(current.map((kind) => describeKind(kind).kind).sort()).toEqual([...shipped].sort());
  });
});
