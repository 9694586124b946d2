import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { loadAll } from 'js-yaml';
import { output } from '../../real/support/programs';

// These tests write to the cluster of KUBECONFIG, so they must never start with a user's own.
if (!process.env.GIT_SERVER || !process.env.GIT_ROOT || !process.env.REGISTRY)
  throw new Error('Run these tests with "npm run test:controllers", which starts a throw-away cluster for them.');

export const MINUTES = 60_000;

/** What kubectl prints. It must succeed. */
export function kubectl(args: readonly string[], input?: string): Promise<string> {
  return output('kubectl', args, { input });
}

/** An object on the cluster, or undefined where there is none. */
export async function get(kind: string, name: string, namespace = 'default'): Promise<any> {
  const text = await kubectl(['get', kind, name, '-n', namespace, '--ignore-not-found', '-o', 'json']);
  return text === '' ? undefined : JSON.parse(text);
}

/** The objects of a kind in all namespaces. */
export async function list(kind: string, ...flags: string[]): Promise<any[]> {
  return JSON.parse(await kubectl(['get', kind, '--all-namespaces', '-o', 'json', ...flags])).items;
}

/** `namespace/name` */
export function nameOf({ metadata }: any): string {
  return `${metadata.namespace}/${metadata.name}`;
}

/** One of an object's conditions. */
export function conditionOf(object: any, type: string): any {
  return object?.status?.conditions?.find((each: any) => each.type === type);
}

/** The Flux objects that are not ready at their present generation, each with Flux's reason. */
export function unready(objects: readonly any[]): string[] {
  return objects.flatMap((object) => {
    const ready = conditionOf(object, 'Ready');
    const isReady = ready?.status === 'True' && ready.observedGeneration === object.metadata.generation;
    return isReady ? [] : [`${nameOf(object)}: ${ready?.message}`];
  });
}

/** Makes Flux reconcile an object now, and waits until it has taken the request up. */
export async function reconcile(kind: string, name: string, namespace = 'cozy-system'): Promise<void> {
  const now = new Date().toISOString();
  await kubectl(['annotate', '--overwrite', '-n', namespace, kind, name, `reconcile.fluxcd.io/requestedAt=${now}`]);
  await eventually(async () => expect((await get(kind, name, namespace)).status.lastHandledReconcileAt).toBe(now));
}

/** Repeats a check until it passes, and fails with its last error when the time is up. */
export async function eventually<T>(check: () => Promise<T>, timeout = 10 * MINUTES): Promise<T> {
  const deadline = Date.now() + timeout;
  for (let pause = 1000; ; pause = Math.min(pause * 1.5, 10_000)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(pause);
  }
}

/** The objects that Helm recorded for the latest revision of a HelmRelease, with its hooks. */
export async function installedObjects(release: any): Promise<any[]> {
  const { storageNamespace, history } = release.status;
  const secret = await get('secret', `sh.helm.release.v1.${history[0].name}.v${history[0].version}`, storageNamespace);
  // Helm encodes the record in base64, and the Secret does so again.
  const record = JSON.parse(gunzipSync(Buffer.from(atob(secret.data.release), 'base64')).toString());
  const texts: string[] = [record, ...(record.hooks ?? [])].map((each) => each.manifest ?? '');
  return texts.flatMap((text) => loadAll(text, undefined, { json: true })).filter(Boolean);
}
