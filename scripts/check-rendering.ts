/**
 * `npx ts-node -T scripts/check-rendering.ts CHECKOUT` renders a checkout of cozystack/cozystack v1.6.2 with the compiled
 * command line. It compares isp-full with what plain Helm 4.1.1 made of it, and follows a tree of tenants to its end.
 */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { CLI, ROOT } from '../bench/measure';
import { packagesFolder, PLATFORM, TENANTS } from '../bench/render-fixtures';
import { toYamlStream } from '../src/core/yaml-writer';
import { parseObjects } from '../src/tools/chart-yaml';
import { INDEX_FILE } from '../src/render/output';

interface Listed {
  readonly release: string;
  readonly guestCluster?: string;
  readonly status: string;
  readonly objects: number;
  readonly file?: string;
}

const INVENTORY = path.join(ROOT, '../shared/rendering/inventory.json');
const GUEST_ADDONS = 17;

function render(objects: readonly object[], packages: string, scratch: string): Listed[] {
  const input = path.join(scratch, 'input.yaml');
  writeFileSync(input, toYamlStream(objects));
  const args = [
    CLI,
    'render',
    '-f',
    input,
    '--source',
    `cozystack-packages=${packages}`,
    '-o',
    path.join(scratch, 'out'),
  ];
  if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) throw new Error('render failed');
  return JSON.parse(readFileSync(path.join(scratch, 'out', INDEX_FILE), 'utf8')).releases;
}

function inventoryFaults(releases: readonly Listed[], scratch: string): string[] {
  const inventory: { namespace: string; name: string; objects: string[] }[] = JSON.parse(
    readFileSync(INVENTORY, 'utf8'),
  ).releases;
  const faults = inventory.flatMap(({ namespace, name, objects }) => {
    const file = releases.find(({ release }) => release === `${namespace}/${name}`)?.file;
    const rendered = file ? parseObjects(readFileSync(path.join(scratch, 'out', file), 'utf8'), file) : [];
    // The inventory has the namespace as the chart wrote it; ours is the one that the API server would store.
    const isSame = (id: string, { apiVersion, kind, metadata }: (typeof rendered)[number]) => {
      const [, type, written, objectName] = /^(\S+ \S+) ([^/]*)\/(.*)$/.exec(id) ?? [];
      const inNamespace = metadata.namespace === undefined || metadata.namespace === (written || namespace);
      return type === `${apiVersion} ${kind}` && objectName === metadata.name && inNamespace;
    };
    const missing = objects.filter((id) => !rendered.some((object) => isSame(id, object)));
    const extra = rendered.filter((object) => !objects.some((id) => isSame(id, object)));
    return [
      ...missing.map((id) => `${name} lacks ${id}`),
      ...extra.map((each) => `${name} adds ${each.kind} ${each.metadata.name}`),
    ];
  });
  const total = inventory.flatMap(({ objects }) => objects).length;
  console.log(`isp-full: ${faults.length} differences from the ${total} objects of ${inventory.length} releases`);
  return faults;
}

function nestedFaults(releases: readonly Listed[]): string[] {
  const nested = releases.filter(({ release }) => release.startsWith('tenant-'));
  const guests = nested.filter(({ guestCluster }) => guestCluster);
  const objects = nested.reduce((sum, each) => sum + each.objects, 0);
  console.log(`tenants: ${nested.length} releases with ${objects} objects; ${guests.length} are for the guest cluster`);
  return [
    ...releases.filter(({ status }) => status !== 'rendered').map(({ release, status }) => `${release} is ${status}`),
    ...(guests.length === GUEST_ADDONS ? [] : [`the guest cluster should have ${GUEST_ADDONS} releases`]),
  ];
}

function main(checkout: string | undefined): string[] {
  if (!checkout) return ['Give the path of a checkout of cozystack/cozystack v1.6.2.'];
  const packages = packagesFolder(checkout);
  const scratch = mkdtempSync(path.join(tmpdir(), 'cozy8s-check-'));
  process.env.COZY8S_CACHE_DIR = path.join(scratch, 'cache');
  try {
    const ofPlatform = inventoryFaults(render([PLATFORM], packages, scratch), scratch);
    return [...ofPlatform, ...nestedFaults(render([PLATFORM, ...TENANTS], packages, scratch))];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

for (const fault of main(process.argv[2] ?? process.env.COZYSTACK_CHECKOUT)) {
  console.error(fault);
  process.exitCode = 1;
}
