import {
  Application,
  applicationOf,
  isRootTenant,
  MODULE_KINDS,
  ROOT_TENANT,
  TENANT_KIND,
} from '../cozystack/applications';
import { Cluster, guestObjects } from '../cozystack/cluster';
import { PLATFORM } from '../cozystack/platform/settings';
import { ROOT_NAMESPACE } from '../catalog/conventions';
import { CODES, isHouseCode } from '../core/codes';
import { Fault } from '../core/diagnostic';
import { own, Path, valueAt } from '../core/json';
import { Identity, Manifest } from '../core/manifest';
import { Schema } from '../core/schema';
import { show } from '../core/sensitive';

/** An application that will run, whether or not a manifest declares it. */
export interface RunningApplication extends Pick<Application, 'kind' | 'name' | 'namespace' | 'values'> {
  /** Absent for a module or a root tenant that runs with its defaults. */
  readonly declared?: Application;
  /** The object that declares it, or else the one that brings it about. */
  readonly object: Identity;
  /** Where in that object a finding about one of its values points. */
  pathTo(valuePath?: Path): Path;
}

/** What is wrong with something that is given as a house rule, if anything. */
export function houseRuleFault(rule: unknown): Fault | undefined {
  const fault = (message: string, next: string): Fault => ({ code: 'invalid-rule', message, next });
  const { code, severity, next, check, review } = Object(rule);
  const onlyReviews = check === undefined && typeof review === 'function';
  if (typeof code !== 'string')
    return fault('a house rule has no code', 'Give an object with code, severity, next and a check method.');
  if (own(CODES, code))
    return fault(`a house rule has the code ${code}, which is one of cozy8s's own`, `Add a prefix: acme.${code}.`);
  if (!isHouseCode(code)) {
    const form = 'Use a prefix of your own, a dot and a name, such as acme.backups-required.';
    return fault(
      `a house rule has the code ${show(code)}`,
      `${form} A code takes up to 63 letters, digits and inner dashes.`,
    );
  }
  if (!onlyReviews && severity !== 'error' && severity !== 'warning')
    return fault(`the severity of the house rule ${code} is ${show(severity)}`, 'Use error or warning.');
  if (typeof next !== 'string' || next.trim() === '')
    return fault(
      `the house rule ${code} has no next step`,
      "Set the rule's next property to what the reader of a finding should do.",
    );
  return onlyReviews || typeof check === 'function'
    ? undefined
    : fault(`the house rule ${code} has no check method`, 'Add check(context), which reports what breaks the rule.');
}

/** The declared applications, and those that run undeclared: the root tenant, and the modules that are switched on. */
export function runningApplications(cluster: Cluster): RunningApplication[] {
  const running = cluster.applications.map((declared): RunningApplication => {
    const pathTo = (path?: Path) => (path ? [...declared.valuesPath, ...path] : []);
    return { ...declared, declared, object: declared.manifest, pathTo };
  });
  if (cluster.mode && !cluster.applications.some(isRootTenant)) {
    const root = { kind: TENANT_KIND, name: ROOT_TENANT, namespace: ROOT_NAMESPACE };
    running.push({ ...root, values: {}, object: PLATFORM, pathTo: () => [] });
  }
  const tuned = new Set(running.map(({ kind, name, namespace }) => `${kind} ${namespace}/${name}`));
  for (const [namespace, { values, manifest, valuesPath }] of cluster.tenants.all) {
    for (const [name, kind] of Object.entries(MODULE_KINDS)) {
      if (valueAt(values, [name]) !== true || tuned.has(`${kind} ${namespace}/${name}`)) continue;
      running.push({ kind, name, namespace, values: {}, object: manifest, pathTo: () => [...valuesPath, name] });
    }
  }
  return running;
}

/** Every object of a cluster and of its guests that is not a tenant or an application. */
export function otherObjects(cluster: Cluster): Manifest[] {
  return [...cluster.objects.values(), ...guestObjects(cluster)].filter((object) => !applicationOf(object));
}

/** Whether values that fit a schema can have something at a path. */
export function allowsPath(schema: Schema | undefined, [step, ...rest]: Path): boolean {
  if (!schema || step === undefined) return schema !== undefined;
  if (schema.type === undefined) return true;
  return allowsPath(schema.items ?? own(schema.properties, String(step)) ?? schema.entries, rest);
}
