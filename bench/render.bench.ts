/** Needs helm and helmfile, and `COZYSTACK_CHECKOUT`: the path of a checkout of cozystack/cozystack v1.6.2. */
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { atMost, Benchmark, CLI, Cost, medians, runNode } from './measure';
import { manyApplications, packagesFolder, PLATFORM } from './render-fixtures';
import { writeFolder } from '../src/core/file-tree';
import { Kinds } from '../src/core/kinds';
import { isType } from '../src/core/manifest';
import { toYaml, toYamlStream } from '../src/core/yaml-writer';
import { build } from '../src/manifests/build';
import { readInput } from '../src/manifests/read';
import { Cluster } from '../src/cozystack/cluster';
import { expand } from '../src/model/expand';
import { apiVersionsOf, askedApiVersions, expectedResources } from '../src/render/capabilities';
import { Charts } from '../src/render/charts';
import { ObjectStore } from '../src/render/object-store';
import { helmTarget, Release } from '../src/render/releases';
import { Sources } from '../src/render/sources';
import { resolveValues } from '../src/render/values';
import { DEFAULT_KUBE_VERSION, helmEnvironment } from '../src/tools/helm';

const ROUNDS = Number(process.env.ROUNDS ?? 3);

/** Gives helmfile a head start: the platform's 89 charts assembled, and their values resolved. */
async function writeHelmfile(input: string, packages: string, scratch: string): Promise<string> {
  const cluster = build(readInput([input])).cluster as Cluster;
  const store = new ObjectStore();
  const derived = expand(cluster);
  store.add([...cluster.objects.values(), ...derived]);
  const charts = new Charts(new Sources(new Map([['cozystack-packages', packages]])), []);
  const served = apiVersionsOf(expectedResources(cluster));
  const releases = [];
  for (const release of derived.filter((each): each is Release => isType(each, Kinds.HelmRelease))) {
    const { releaseName: name, namespace } = helmTarget(release);
    const chart = await charts.of(release, store);
    const folder = path.join(scratch, 'charts', namespace, name);
    writeFolder(folder, new Map([...chart.files].filter(([file]) => !file.endsWith('.helmignore'))));
    writeFileSync(`${folder}.yaml`, toYaml(resolveValues(release, store).values));
    const apiVersions = askedApiVersions(chart).filter((each) => served.has(each));
    releases.push({ name, namespace, chart: folder, values: [`${folder}.yaml`], apiVersions });
  }
  if (releases.length !== 89) throw new Error(`the platform has ${releases.length} releases`);
  const file = path.join(scratch, 'helmfile.yaml');
  writeFileSync(file, toYaml({ kubeVersion: DEFAULT_KUBE_VERSION, releases }));
  return file;
}

function runHelmfile(file: string): Cost {
  const start = performance.now();
  const { status, stderr } = spawnSync('helmfile', ['--file', file, 'template', '--skip-deps', '--include-crds'], {
    env: { ...process.env, ...helmEnvironment(), HELMFILE_UPGRADE_NOTICE_DISABLED: '1' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) throw new Error(`helmfile failed:\n${stderr}`);
  return { seconds: (performance.now() - start) / 1000, megabytes: 0 };
}

/** The most memory that a process and its children hold at once, sampled. Pages that they share count for each. */
async function peakMegabytes(args: readonly string[]): Promise<number> {
  const child = spawn(process.execPath, args, { stdio: 'ignore' });
  let peak = 0;
  const timer = setInterval(() => {
    const rows = execFileSync('ps', ['-Ao', 'pid=,ppid=,rss='], { encoding: 'utf8' }).split('\n');
    const family = rows
      .map((row) => row.trim().split(/\s+/).map(Number))
      .filter(([pid, parent]) => [pid, parent].includes(child.pid ?? -1));
    peak = Math.max(
      peak,
      family.reduce((sum, [, , kilobytes]) => sum + kilobytes / 1024, 0),
    );
  }, 40);
  const [status] = await once(child, 'close');
  clearInterval(timer);
  if (status !== 0) throw new Error(`render exited with ${status}`);
  return peak;
}

/** The arguments of `diff --render` for one changed application among many. Each call empties the cache. */
function oneChangeAmong(count: number, packages: string, scratch: string): () => string[] {
  const sides = [2, 3].map((replicas) => {
    const file = path.join(scratch, `applications-${count}-${replicas}.yaml`);
    const input = path.join(scratch, 'input.yaml');
    writeFileSync(input, toYamlStream([PLATFORM, ...manyApplications(count, replicas)]));
    writeFileSync(file, toYamlStream(build(readInput([input])).stages.flatMap((stage) => stage.objects)));
    return file;
  });
  let round = 0;
  return () => {
    process.env.COZY8S_CACHE_DIR = path.join(scratch, `diff-cache-${count}-${++round}`);
    return [CLI, 'diff', ...sides, '--render', '--source', `cozystack-packages=${packages}`];
  };
}

/** How often that diff starts Helm, counted by a script that stands before it on the PATH. */
function helmRuns(args: readonly string[], scratch: string): number {
  const [folder, log] = ['bin', 'helm.log'].map((name) => path.join(scratch, name));
  mkdirSync(folder, { recursive: true });
  const script = '#!/bin/sh\necho run >>"$HELM_LOG"\nPATH=${PATH#*:} exec helm "$@"\n';
  writeFileSync(path.join(folder, 'helm'), script, { mode: 0o755 });
  writeFileSync(log, '');
  const env = { ...process.env, HELM_LOG: log, PATH: `${folder}:${process.env.PATH}` };
  const report = execFileSync(process.execPath, args, { env, encoding: 'utf8', stdio: 'pipe' });
  if (!report.includes('spec.instances: 2 -> 3')) throw new Error('the changed value did not reach the report');
  return readFileSync(log, 'utf8').split('\n').length - 1;
}

export const benchmark: Benchmark = async (scratch) => {
  if (!process.env.COZYSTACK_CHECKOUT) {
    console.error('render: not measured. Set COZYSTACK_CHECKOUT to a checkout of cozystack/cozystack v1.6.2.');
    return [];
  }
  const packages = packagesFolder(process.env.COZYSTACK_CHECKOUT);
  const input = path.join(scratch, 'platform.yaml');
  writeFileSync(input, toYaml(PLATFORM));
  const helmfile = await writeHelmfile(input, packages, scratch);

  let round = 0;
  const output = () => path.join(scratch, `out-${round}`);
  const render = () => [CLI, 'render', '-f', input, '--source', `cozystack-packages=${packages}`, '-o', output()];
  const cold = () => {
    process.env.COZY8S_CACHE_DIR = path.join(scratch, `cache-${++round}`);
    writeFileSync(input, toYaml(PLATFORM));
    return render();
  };
  const changed = () => {
    const components = { metallb: { values: { metallb: { controller: { logLevel: 'debug' } } } } };
    const metallb = { ...Kinds.Package, metadata: { name: 'cozystack.metallb' }, spec: { components } };
    writeFileSync(input, toYamlStream([PLATFORM, metallb]));
    const cost = runNode(render());
    if (!readFileSync(path.join(output(), 'host/cozy-metallb/metallb.yaml'), 'utf8').includes('--log-level=debug'))
      throw new Error('the changed value did not reach the output');
    return cost;
  };
  const [among300, among3000] = [300, 3000].map((count) => oneChangeAmong(count, packages, scratch));
  const [baseline, first, second, diff] = medians(
    ROUNDS,
    () => runHelmfile(helmfile),
    () => runNode(cold()),
    changed,
    () => runNode(among300()),
  );
  return [
    atMost(
      1.2,
      'cold `render` of isp-full, against `helmfile template` of its 89 releases',
      first.seconds,
      baseline.seconds,
    ),
    atMost(0.15, '`render` after one changed value, against the same', second.seconds, baseline.seconds),
    atMost(
      0.25,
      'cold `diff --render` of one changed application among 300, against the same',
      diff.seconds,
      baseline.seconds,
    ),
    atMost(
      1,
      'runs of Helm for that diff among 3,000 applications, against 300',
      helmRuns(among3000(), scratch),
      helmRuns(among300(), scratch),
      'runs',
    ),
    atMost(
      1,
      'peak memory of a cold `render` with its Helm processes, against 1 GB',
      await peakMegabytes(cold()),
      1000,
      'MB',
    ),
  ];
};
