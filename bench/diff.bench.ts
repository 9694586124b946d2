import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { atMost, Benchmark, CLI, medians, runNode } from './measure';

const platform = (values: object) =>
  JSON.stringify({
    apiVersion: 'cozystack.io/v1alpha1',
    kind: 'Package',
    metadata: { name: 'cozystack.cozystack-platform' },
    spec: { variant: 'isp-full', components: { platform: { values } } },
  });

const EDIT = {
  publishing: { host: 'cloud.example.com' },
  bundles: { enabledPackages: ['cozystack.nfs-driver'], disabledPackages: ['cozystack.goldpinger'] },
};

/** Two sides with 3,000 databases, whose passwords and annotations all change. */
function databases(file: string, prefixOf: (index: number) => string): string[] {
  return ['a', 'b'].map((side) => {
    const items = Array.from({ length: 3000 }, (_, index) => ({
      apiVersion: 'apps.cozystack.io/v1alpha1',
      kind: 'Postgres',
      metadata: { name: `p${index}`, namespace: 'tenant-root', annotations: { note: `shared-prefix text ${side}` } },
      spec: { users: { app: { password: `${prefixOf(index)}-${side}${index}` } } },
    }));
    writeFileSync(`${file}-${side}.json`, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    return `${file}-${side}.json`;
  });
}

export const benchmark: Benchmark = (scratch) => {
  const sides = [{}, EDIT].map((values, index) => {
    const folder = path.join(scratch, `side-${index}`);
    writeFileSync(`${folder}.json`, platform(values));
    runNode([CLI, 'synth', '-f', `${folder}.json`, '-o', folder]);
    return folder;
  });
  const [loading, text] = medians(
    15,
    () => runNode(['-e', 'require("cdk8s")']),
    () => runNode([CLI, 'diff', ...sides]),
  );
  const alike = databases(path.join(scratch, 'alike'), () => 'shared-prefix');
  const distinct = databases(path.join(scratch, 'distinct'), (index) => String(index).padEnd(13, 'x'));
  const [ofAlike, ofDistinct] = medians(3, ...[alike, distinct].map((files) => () => runNode([CLI, 'diff', ...files])));
  return [
    atMost(3, '`diff` of two isp-full platforms, against loading cdk8s', text.seconds, loading.seconds),
    atMost(
      1.3,
      '`diff` of 3,000 passwords that begin alike, against distinct ones',
      ofAlike.seconds,
      ofDistinct.seconds,
    ),
  ];
};
