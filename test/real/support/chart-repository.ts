import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import * as path from 'node:path';
import { output } from './programs';
import { tempFolder } from '../../support/files';

// A process of its own: charts are pulled synchronously, which would stall a server inside the test.
const SERVER = `
const [folder, login] = process.argv.slice(1);
const server = require('http').createServer((request, response) => {
  if (login && request.headers.authorization !== 'Basic ' + btoa(login)) return response.writeHead(401).end();
  const file = require('path').join(folder, require('path').basename(decodeURIComponent(request.url)));
  require('fs').readFile(file, (error, bytes) => response.writeHead(error ? 404 : 200).end(bytes));
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
process.stdin.on('close', () => process.exit()).resume();
`;

/** A throw-away Helm repository on loopback. */
export interface ChartRepository {
  readonly url: string;
  /** Adds these archives, or replaces those of the same version. */
  publish(...archives: string[]): Promise<void>;
  /** A second call does nothing. */
  stop(): Promise<void>;
}

/**
 * Starts an empty repository on a free port.
 * @param login `user:password`, to make it ask for one
 */
export async function startChartRepository(login = ''): Promise<ChartRepository> {
  const folder = tempFolder();
  const child = spawn(process.execPath, ['-e', SERVER, folder, login], { stdio: ['pipe', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  const [port] = await once(child.stdout, 'data');
  return {
    url: `http://127.0.0.1:${Number(port)}`,
    async publish(...archives) {
      for (const archive of archives) copyFileSync(archive, path.join(folder, path.basename(archive)));
      await output('helm', ['repo', 'index', folder]);
    },
    async stop() {
      child.kill();
      await closed;
    },
  };
}

/** A chart's folder. Without files of its own it has one ConfigMap, which holds the value `greeting`. */
export function chartFolder(name: string, version: string, files?: Record<string, string | Buffer>): string {
  return tempFolder({
    'Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: ${version}\n`,
    ...(files ?? {
      'values.yaml': 'greeting: hello\n',
      'templates/config.yaml':
        'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\ndata:\n  greeting: {{ .Values.greeting }}\n',
    }),
  });
}

/** The same as an archive, made by Helm. */
export async function packagedChart(...chart: Parameters<typeof chartFolder>): Promise<string> {
  const destination = tempFolder();
  await output('helm', ['package', chartFolder(...chart), '--destination', destination]);
  return path.join(destination, `${chart[0]}-${chart[1]}.tgz`);
}

/** Pushes archives to `oci://HOST/PATH` on loopback. */
export async function pushCharts(url: string, ...archives: string[]): Promise<void> {
  for (const archive of archives) await output('helm', ['push', '--plain-http', archive, url]);
}

/** Gives this test file an empty cache, and a Helm and a Docker that know no repository and no login. */
export function useEmptyHome(): void {
  for (const name of ['COZY8S_CACHE_DIR', 'HELM_CONFIG_HOME', 'HELM_CACHE_HOME', 'DOCKER_CONFIG'])
    process.env[name] = tempFolder();
}
