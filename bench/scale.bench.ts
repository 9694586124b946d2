import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import * as path from 'node:path';
import { atMost, Benchmark, CLI, Cost, medians, Row, runNode } from './measure';
import { toYamlStream } from '../src/core/yaml-writer';
import { application } from '../test/support/objects';

const ROUNDS = 3;
const MEMORY_LIMIT = 400;
const program = (name: string) => path.join(__dirname, 'programs', name);
const APPLICATIONS: { kind: string; name: string; values: object }[] =
  createRequire(__filename)('./programs/applications').APPLICATIONS;

const cozystack = (kind: string, name: string, spec: object) => ({
  apiVersion: 'cozystack.io/v1alpha1',
  kind,
  metadata: { name },
  spec,
});

function provider(tenants: number, cpu: number): object[] {
  const ofTenant = (n: number) => [
    application('Tenant', `t${n}`, { resourceQuotas: { cpu } }, 'tenant-root'),
    ...APPLICATIONS.map(({ kind, name, values }) => application(kind, name, values, `tenant-t${n}`)),
  ];
  return [
    cozystack('Package', 'cozystack.cozystack-platform', { variant: 'isp-full' }),
    ...Array.from({ length: tenants }, (_, n) => ofTenant(n)).flat(),
  ];
}

function ownPackage(n: number, dependsOn: string[]): object[] {
  const variants = [
    { name: 'default', dependsOn, components: [{ name: `p${n}`, path: 'chart', install: { namespace: 'acme' } }] },
  ];
  const sourceRef = { kind: 'GitRepository', name: 'acme', namespace: 'cozy-system' };
  return [cozystack('PackageSource', `acme.p${n}`, { sourceRef, variants }), cozystack('Package', `acme.p${n}`, {})];
}

/** Packages that each depend on the `width` before them. */
function packages(count: number, width: number): object[] {
  return Array.from({ length: count }, (_, n) =>
    ownPackage(
      n,
      Array.from({ length: Math.min(n, width) }, (__, back) => `acme.p${n - back - 1}`),
    ),
  ).flat();
}

/** A platform with packages that each depend on one that nothing declares, and so each get a spelling suggestion. */
function missingDependencies(count: number): object[] {
  const own = Array.from({ length: count }, (_, n) => ownPackage(n, [`acme.library-${n}`]));
  return [...provider(0, 0), ...own.flat()];
}

export const benchmark: Benchmark = (scratch) => {
  const out = path.join(scratch, 'out');
  const file = (name: string, objects: object[]) => {
    writeFileSync(path.join(scratch, name), toYamlStream(objects));
    return path.join(scratch, name);
  };
  const fresh =
    (...args: string[]) =>
    (): Cost => {
      rmSync(out, { recursive: true, force: true });
      return runNode(args);
    };

  const rows: Row[] = [];
  for (const [charts, layout, target] of [
    ['many', 'a chart for each', 0.25],
    ['one', 'all in one chart', 0.5],
  ] as const) {
    const [staged, plain] = medians(
      ROUNDS,
      ...['staged', 'plain'].map((kind) => fresh(program('provider.js'), kind, charts, '1000', out)),
    );
    const work = `1,000 tenants with 10 applications, ${layout}: \`StagedApp\`, against a plain App`;
    rows.push(atMost(target, work, staged.seconds, plain.seconds));
    rows.push(atMost(1, 'The same: peak memory, against its limit', staged.megabytes, MEMORY_LIMIT, 'MB'));
  }

  const sizes = [5000, 500].map((tenants) =>
    [64, 128].map((cpu) => file(`${tenants}-${cpu}.yaml`, provider(tenants, cpu))),
  );
  const commands: Record<string, (sides: string[]) => string[]> = {
    synth: ([input]) => ['synth', '-f', input, '-o', out],
    check: ([input]) => ['check', '-f', input],
    diff: (sides) => ['diff', ...sides],
  };
  for (const [name, args] of Object.entries(commands)) {
    const [large, small] = medians(ROUNDS, ...sizes.map((sides) => fresh(CLI, ...args(sides))));
    rows.push(atMost(12, `\`${name}\` of 5,000 tenants, against 500`, large.seconds, small.seconds));
    rows.push(atMost(12, 'The same: peak memory', large.megabytes, small.megabytes, 'MB'));
  }

  for (const [shape, width] of [
    ['chain', 1],
    ['lattice', 3],
  ] as const) {
    const counts = [10_000, 1000];
    const [large, small] = medians(
      ROUNDS,
      ...counts.map((count) => fresh(CLI, 'expand', '-f', file(`${shape}-${count}.yaml`, packages(count, width)))),
    );
    rows.push(atMost(12, `\`expand\` of a ${shape} of 10,000 packages, against 1,000`, large.seconds, small.seconds));
    const [many, few] = medians(
      ROUNDS,
      ...counts.map((count) => fresh(program('dependencies.js'), String(count), String(width))),
    );
    rows.push(atMost(12, `A ${shape} of 10,000 by \`addDependency\`, against 1,000`, many.seconds, few.seconds));
  }

  const [manyMissing, fewMissing] = medians(
    ROUNDS,
    ...[10_000, 1000].map((count) => {
      const input = file(`missing-${count}.yaml`, missingDependencies(count));
      return () => runNode([CLI, 'check', '-f', input], 1);
    }),
  );
  rows.push(
    atMost(12, '`check` of 10,000 missing dependencies, against 1,000', manyMissing.seconds, fewMissing.seconds),
  );
  return rows;
};
