import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { atMost, Benchmark, CLI, medians, runNode } from './measure';
import { toYamlStream } from '../src/core/yaml-writer';
import { startApiServer } from '../test/real/support/api-server';
import {
  answeredReads,
  DELIVERY_FLAGS,
  fillHealthy,
  installStatusKinds,
  tenantsWithRedis,
} from '../test/real/support/healthy-cluster';

const ROUNDS = 3;

/** Needs etcd, kube-apiserver and kubectl. The same server holds first the few tenants and then the many. */
export const benchmark: Benchmark = async (scratch) => {
  const server = await startApiServer();
  try {
    await installStatusKinds(server);
    const costs = [];
    for (const count of [100, 1000]) {
      const [input, output] = [`${count}.yaml`, `out-${count}`].map((name) => path.join(scratch, name));
      writeFileSync(input, toYamlStream(tenantsWithRedis(count)));
      runNode([CLI, 'synth', '-f', input, '-o', output, ...DELIVERY_FLAGS]);
      await fillHealthy(server, output);
      const status = () => runNode([CLI, 'status', '-f', output, '--kubeconfig', server.kubeconfig]);
      const before = await answeredReads(server);
      const [{ seconds }] = medians(ROUNDS, status);
      costs.push({ seconds, requests: ((await answeredReads(server)) - before) / ROUNDS });
    }
    const [few, many] = costs;
    return [
      atMost(
        1,
        'API requests of `status` for 1,000 healthy tenants, against 100',
        many.requests,
        few.requests,
        'requests',
      ),
      atMost(12, '`status` of 1,000 healthy tenants, against 100', many.seconds, few.seconds),
    ];
  } finally {
    await server.stop();
  }
};
