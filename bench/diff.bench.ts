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
  return [atMost(3, '`diff` of two isp-full platforms, against loading cdk8s', text.seconds, loading.seconds)];
};
