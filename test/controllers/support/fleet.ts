import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { eventually, list, reconcile, unready } from './cluster';
import { compact } from '../../../src/core/json';
import { toYaml, toYamlStream } from '../../../src/core/yaml-writer';
import { output } from '../../real/support/programs';
import { CLI, objectsIn } from '../../support/cli';
import { tempFolder, writeFiles } from '../../support/files';
import { runProgram } from '../../../src/tools/process';

export type Mode = 'expanded' | 'managed';

/** Upstream's charts. */
export const PACKAGES = path.resolve(process.env.COZYSTACK_CHECKOUT ?? '', 'packages');

const AUTHOR = ['-c', 'user.name=cozy8s', '-c', 'user.email=cozy8s@example.com'];

/** How a command ended. */
export interface Printed {
  readonly status: unknown;
  readonly stdout: string;
  readonly stderr: string;
}

/** A fleet of one cluster, `prod`, and the Git repository through which its changes reach that cluster. */
export class TestFleet {
  /** The folder of the fleet file. */
  public readonly folder = tempFolder();
  private readonly objects = new Map<string, object>();
  private readonly file = path.join(this.folder, 'fleet.yaml');
  private readonly remote = path.join(process.env.GIT_ROOT ?? '', 'fleet.git');
  private readonly ageKey = path.join(this.folder, 'prod.agekey');

  /** A clone of the repository. */
  public readonly clone = path.join(this.folder, 'clone');
  /** The stages that `sync` last committed. */
  public readonly stages = path.join(this.clone, 'clusters/prod');

  private settings: object;

  /** @param leftOut the files that the published charts lack, as lines of a .gitignore */
  constructor(
    mode: Mode,
    private readonly leftOut: readonly string[] = [],
  ) {
    this.settings = { mode };
  }

  /** Publishes upstream's charts in the registry, and creates the key, the fleet file and the empty repository. */
  public async create(): Promise<void> {
    await output('age-keygen', ['-o', this.ageKey]);
    await output('git', ['init', '--bare', '--initial-branch=main', this.remote]);
    await output('git', ['clone', this.remote, this.clone]);
    const sops = { recipients: [await this.recipient()] };
    this.configure({
      apiVersion: 'cozy8s/v1',
      kind: 'Fleet',
      inputs: ['input'],
      git: { url: this.remote, fluxUrl: `${process.env.GIT_SERVER}/fleet.git` },
      clusters: { prod: { sops } },
    });
    await this.publish(PACKAGES, 'v1.6.2');
  }

  /** Publishes a release's charts in the registry, and points the operator at them. */
  public async publish(packages: string, version: string): Promise<void> {
    const url = `oci://${process.env.REGISTRY}/packages`;
    const origin = ['--source=https://github.com/cozystack/cozystack', `--revision=${version}`, '--insecure-registry'];
    const ignored = this.leftOut.length > 0 ? [`--ignore-paths=${this.leftOut}`] : [];
    await output('flux', ['push', 'artifact', `${url}:${version}`, `--path=${packages}`, ...origin, ...ignored]);
    const cozystackOperator = { platformSourceUrl: url, platformSourceRef: `tag=${version}` };
    this.configure({ installerValues: { cozystackOperator } });
  }

  /** Changes settings of the fleet file. One that is undefined is taken out. */
  public configure(settings: object): void {
    this.settings = compact({ ...this.settings, ...settings });
    writeFiles(this.folder, { 'fleet.yaml': toYaml(this.settings) });
  }

  /** Adds objects to the input, or replaces those of the same kind and name. */
  public declare(...objects: any[]): void {
    for (const object of objects) this.objects.set(keyOf(object), object);
    this.writeInput();
  }

  /** Takes objects out of the input. */
  public remove(...objects: any[]): void {
    for (const object of objects) this.objects.delete(keyOf(object));
    this.writeInput();
  }

  /** Adds an object to the input as a file of its own, with its secrets encrypted by sops. */
  public async declareEncrypted(object: any): Promise<void> {
    const flags = ['--age', await this.recipient(), '--encrypted-regex', '^(stringData|password)$'];
    const name = `input/${object.metadata.name}.yaml`;
    const text = await output('sops', ['encrypt', ...flags, '--filename-override', name], { input: toYaml(object) });
    writeFiles(this.folder, { [name]: text });
  }

  /** Commits the input with `cozy8s sync`, accepting whatever is destructive. */
  public async sync(): Promise<void> {
    const { stdout } = await this.run(['sync', '-f', this.file, '--dry-run'], [0, 3]);
    await this.run([
      'sync',
      '-f',
      this.file,
      ...(stdout.match(/--accept \S+/g) ?? []).flatMap((each) => each.split(' ')),
    ]);
    await this.git('pull', 'origin', 'main');
  }

  /** Commits the input, and waits until every stage and release has taken it in. Returns what `diff` says of it. */
  public async deliver(): Promise<any> {
    await this.sync();
    await this.applied();
    await eventually(async () => expect(unready(await list('helmreleases'))).toEqual([]));
    return this.review();
  }

  /** Runs `cozy8s bootstrap` on the fleet. */
  public async bootstrap(...flags: string[]): Promise<void> {
    await this.run(['bootstrap', '-f', this.file, '--yes', '--age-key-file', this.ageKey, '--timeout=50m', ...flags]);
  }

  /** Runs `cozy8s switch-mode` on the fleet, whatever comes of it. */
  public switchMode(...flags: string[]): Promise<Printed> {
    return this.run(['switch-mode', '-f', this.file, '--yes', ...flags], [0, 1]);
  }

  /** What `cozy8s diff` says of the last commit. */
  public async review(...flags: string[]): Promise<any> {
    const { stdout } = await this.run(['diff', '--base', 'HEAD~1', this.stages, '--format=json', ...flags], [0, 1, 3]);
    return JSON.parse(stdout).reviews[0];
  }

  /** The objects that a command prints for the committed stages. */
  public async printed(command: string, ...flags: string[]): Promise<any[]> {
    return objectsIn((await this.run([command, '-f', this.stages, ...flags])).stdout);
  }

  /** Commits and pushes files that were written to the clone by hand. */
  public async push(): Promise<void> {
    await this.git('add', '--all');
    await this.git(...AUTHOR, 'commit', '--message', 'Add files');
    await this.git('push', 'origin', 'main');
  }

  /** Waits until Flux has applied the last commit in every stage of the fleet, and has deleted the stages that went. */
  public async applied(timeout?: number): Promise<string[]> {
    const revision = `main@sha1:${(await this.git('rev-parse', 'HEAD')).trim()}`;
    const index = objectsIn(readFileSync(path.join(this.stages, 'flux/kustomization.yaml'), 'utf8'))[0];
    await reconcile('gitrepository', 'fleet');
    return eventually(async () => {
      const stages = (await list('kustomizations')).filter((each) => each.metadata.name.startsWith('cozystack-'));
      expect(unready(stages)).toEqual([]);
      expect(stages.map((each) => each.status.lastAppliedRevision)).toEqual(stages.map(() => revision));
      // The root Kustomization applies the others.
      expect(stages).toHaveLength(index.resources.length + 1);
      return stages.map((each) => each.metadata.name);
    }, timeout);
  }

  /** Runs the command line in a process of its own, with the age key. */
  public async run(args: readonly string[], exitCodes: readonly unknown[] = [0]): Promise<Printed> {
    const env = { SOPS_AGE_KEY_FILE: this.ageKey, COZY8S_CACHE_DIR: path.join(this.folder, 'cache') };
    const { status, stdout, stderr } = await runProgram(process.execPath, [CLI, ...args], { env, cwd: this.clone });
    if (!exitCodes.includes(status)) throw new Error(`cozy8s ${args.join(' ')} exited with ${status}:\n${stderr}`);
    return { status, stdout: stdout.toString(), stderr };
  }

  private writeInput(): void {
    writeFiles(this.folder, { 'input/objects.yaml': toYamlStream([...this.objects.values()]) });
  }

  private async recipient(): Promise<string> {
    return (await output('age-keygen', ['-y', this.ageKey])).trim();
  }

  private git(...args: string[]): Promise<string> {
    return output('git', args, { cwd: this.clone });
  }
}

function keyOf({ kind, metadata }: any): string {
  return `${kind} ${metadata.namespace}/${metadata.name}`;
}
