import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { toYaml } from '../../../src/core/yaml-writer';

/** A throw-away OCI registry on loopback, over plain HTTP. */
export interface Registry {
  /** `127.0.0.1:PORT` */
  readonly host: string;
  /** Ends it and removes what it stored. A second call does nothing. */
  stop(): Promise<void>;
}

/**
 * Starts a registry on a free port.
 * @param htpasswd lines of `user:bcrypt-hash`, to make it ask for a login
 */
export async function startRegistry(htpasswd?: string): Promise<Registry> {
  const folder = mkdtempSync(path.join(tmpdir(), 'cozy8s-registry-'));
  const [config, logins] = [path.join(folder, 'config.yml'), path.join(folder, 'htpasswd')];
  writeFileSync(logins, htpasswd ?? '');
  writeFileSync(
    config,
    toYaml({
      version: '0.1',
      log: { level: 'info', accesslog: { disabled: true } },
      storage: { filesystem: { rootdirectory: path.join(folder, 'data') }, delete: { enabled: true } },
      http: { addr: '127.0.0.1:0' },
      auth: htpasswd === undefined ? undefined : { htpasswd: { realm: 'test', path: logins } },
    }),
  );
  const child = spawn('docker-registry', ['serve', config], { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  const host = await new Promise<string>((resolve, reject) => {
    let log = '';
    child.stderr.on('data', (piece) => {
      const address = /listening on (127\.0\.0\.1:\d+)"/.exec((log = log.slice(-2000) + piece))?.[1];
      if (address) resolve(address);
    });
    closed.then(() => reject(new Error(`the registry did not start:\n${log}`)), reject);
  });
  return {
    host,
    async stop() {
      child.kill();
      await closed;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
