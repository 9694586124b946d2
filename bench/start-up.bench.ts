import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { atMost, Benchmark, CLI, medians, runNode } from './measure';

const PLATFORM = `apiVersion: cozystack.io/v1alpha1
kind: Package
metadata: { name: cozystack.cozystack-platform }
spec: { variant: isp-full }
`;

export const benchmark: Benchmark = (scratch) => {
  const input = path.join(scratch, 'platform.yaml');
  writeFileSync(input, PLATFORM);
  let runs = 0;
  const [loading, toFolder, toStdout] = medians(
    15,
    () => runNode(['-e', 'require("cdk8s"); require("cdk8s-plus-28")']),
    () => runNode([CLI, 'synth', '-f', input, '-o', path.join(scratch, `out-${runs++}`)]),
    () => runNode([CLI, 'synth', '-f', input, '--stdout']),
  );
  return [
    atMost(2, '`synth -o` of isp-full, against loading cdk8s and cdk8s-plus-28', toFolder.seconds, loading.seconds),
    atMost(2, '`synth --stdout` of isp-full, against the same', toStdout.seconds, loading.seconds),
  ];
};
