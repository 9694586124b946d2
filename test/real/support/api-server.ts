import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { output, SHARED, UPSTREAM } from './programs';
import { toYamlStream } from '../../../src/core/yaml-writer';
import { objectsIn } from '../../support/cli';

/** A throw-away etcd and kube-apiserver on loopback. No controller and no pod runs. */
export interface ApiServer {
  readonly kubeconfig: string;
  /** What kubectl prints. It must succeed. */
  kubectl(args: readonly string[], input?: string): Promise<string>;
  /** Installs Flux's CRDs from upstream's files, as the operator would. */
  installFluxCrds(): Promise<void>;
  stop(): Promise<void>;
}

/** Starts a server. It lasts until its input closes, so it cannot outlive the test. */
export async function startApiServer(): Promise<ApiServer> {
  const child = spawn(path.join(SHARED, 'tools/with-apiserver'), ['sh', '-c', 'echo "$KUBECONFIG"; cat'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  const [line] = await Promise.race([once(child.stdout, 'data'), closed]);
  if (!Buffer.isBuffer(line)) throw new Error('the API server did not start');
  const kubeconfig = line.toString().trim();
  const cacheDir = path.join(path.dirname(kubeconfig), 'cache');
  const kubectl = (args: readonly string[], input?: string) =>
    output('kubectl', ['--kubeconfig', kubeconfig, '--cache-dir', cacheDir, ...args], { input });
  return {
    kubeconfig,
    kubectl,
    async installFluxCrds() {
      const flux = objectsIn(readFileSync(path.join(UPSTREAM, 'internal/fluxinstall/manifests/fluxcd.yaml'), 'utf8'));
      await kubectl(
        ['apply', '--server-side', '-f', '-'],
        toYamlStream(flux.filter((each) => each.kind === 'CustomResourceDefinition')),
      );
      await kubectl(['wait', '--for=condition=Established', '--timeout=120s', 'crd', '--all']);
    },
    async stop() {
      child.stdin.end();
      await closed;
    },
  };
}
