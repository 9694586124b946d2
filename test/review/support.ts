import { Review } from '../../src/review/review';
import { cozy8s, inputFile, printed } from '../support/cli';

/** Lets Flux delete an object once it leaves the manifests. */
export const DESTROY = { annotations: { 'cozy8s/removal-policy': 'destroy' } };

/** What `synth` writes for these objects. */
export function synth(objects: object[], ...flags: string[]): Promise<any[]> {
  return printed('synth', '--stdout', '-f', inputFile(...objects), ...flags);
}

export interface Diff extends Review {
  readonly exitCode: number;
  readonly ids: string[];
  /** `action Kind name` for each change. */
  readonly listing: string[];
  readonly stderr: string;
  change(kind: string, name: string): Review['changes'][number];
}

/** Compares two sets of objects as they are written. */
export async function diff(before: object[], after: object[], ...flags: string[]): Promise<Diff> {
  const sides = [inputFile(...before), inputFile(...after)];
  const { exitCode, stdout, stderr } = await cozy8s('diff', ...sides, '--format', 'json', '--allow-empty', ...flags);
  if (!stdout) throw new Error(`exit ${exitCode}: ${stderr}`);
  const review: Review = JSON.parse(stdout).reviews[0];
  return {
    ...review,
    exitCode,
    stderr,
    ids: review.risks.map((risk) => risk.id),
    listing: review.changes.map(({ action, kind, name }) => `${action} ${kind} ${name}`),
    change: (kind, name) => review.changes.filter((each) => each.kind === kind && each.name === name)[0],
  };
}

/** Synthesizes two inputs, and compares the results. */
export async function diffOutputs(before: object[], after: object[], ...synthFlags: string[]): Promise<Diff> {
  const [old, now] = await Promise.all(
    [before, after].map((input) => (input.length > 0 ? synth(input, ...synthFlags) : [])),
  );
  return diff(old, now);
}

/** Any other object. */
export function object(apiVersion: string, kind: string, name: string, body: object = {}, metadata: object = {}) {
  return { apiVersion, kind, metadata: { name, namespace: 'shop', ...metadata }, ...body };
}

/** An ordinary HelmRelease. */
export function release(name: string, spec: object = {}, metadata: object = {}) {
  const chart = { spec: { chart: 'cache', sourceRef: { kind: 'HelmRepository', name: 'charts' } } };
  return object(
    'helm.toolkit.fluxcd.io/v2',
    'HelmRelease',
    name,
    { spec: { interval: '5m', chart, ...spec } },
    metadata,
  );
}
