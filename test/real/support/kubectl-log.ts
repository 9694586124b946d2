import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { output } from './programs';
import { tempFolder } from '../../support/files';

/**
 * Records the command line of every kubectl that this test file starts, and leaves it no kubeconfig but an explicit one.
 * Returns a function that gives the lines since its last call.
 */
export async function logKubectl(): Promise<() => string[]> {
  const real = (await output('sh', ['-c', 'command -v kubectl'])).trim();
  const script = '#!/bin/sh\necho "$*" >>"$KUBECTL_LOG"\nexec "$REAL_KUBECTL" "$@"\n';
  const folder = tempFolder({ kubectl: script, log: '', kubeconfig: '' });
  const log = path.join(folder, 'log');
  chmodSync(path.join(folder, 'kubectl'), 0o755);
  Object.assign(process.env, {
    PATH: `${folder}${path.delimiter}${process.env.PATH}`,
    KUBECONFIG: path.join(folder, 'kubeconfig'),
    KUBECACHEDIR: path.join(folder, 'cache'),
    KUBECTL_LOG: log,
    REAL_KUBECTL: real,
  });
  return () => {
    const lines = readFileSync(log, 'utf8').split('\n').filter(Boolean);
    writeFileSync(log, '');
    return lines;
  };
}
