import { deniedHosts } from './published-hosts';
import { chartValueFaults } from './chart-values';
import { needsOf } from './application-needs';
import { backupRules } from './backups';
import { chartNameFaults } from './chart-names';
import { definitionRules } from './definitions';
import { inlineCredentials } from './inline-credentials';
import { releaseClashes } from './release-clashes';
import { adviceOnRetired, excuseHarmless, replacementOfKind, retiredSettings } from './retired';
import { unescapedValues } from './unescaped-values';
import { ROOT_NAMESPACE } from '../../catalog/conventions';
import { ApplicationKind } from '../../catalog/types';
import { memoize } from '../../core/collections';
import { Fault, Finding, findingsOf, hasErrors } from '../../core/diagnostic';
import { formatPath, mapAt, isMap, JsonMap, listAt, own, Path, visit } from '../../core/json';
import { APPLICATION_API_VERSION } from '../../core/kinds';
import { MAX_RELEASE_NAME_LENGTH } from '../../core/names';
import { schemaAt } from '../../core/schema';
import { checkSchema, valueReadAsKey } from '../../core/schema-check';
import { didYouMean } from '../../core/suggest';
import { Application, describeApplication, effectiveValues, TENANT_KIND } from '../../cozystack/applications';
import { applicationsInApiForm, Cluster } from '../../cozystack/cluster';
import { canBeTenants } from '../../cozystack/tenants';
import { CheckedApplication, DeclaredApplications } from '../../cozystack/declared-applications';
import { describeKind } from '../../cozystack/describe-kind';

const API_OBJECT_KEYS = ['apiVersion', 'kind', 'metadata', 'spec', 'appVersion'];

/** Every tenant and application has a good name, fits its schema, and has what it needs. */
export function* applicationRules(cluster: Cluster): Iterable<Finding> {
  const checked: CheckedApplication[] = [];
  for (const application of cluster.applications) {
    const kind = cluster.kinds.get(application.kind);
    if (!kind) {
      yield unknownKind(application, cluster);
      continue;
    }
    const ofName = [...nameFaults(application, kind)];
    yield* findingsOf(application.manifest, [
      ...ofName,
      ...envelopeFaults(application),
      ...extraValuesSources(application),
    ]);
    const { faults, values } = checkValues(application, kind);
    const ofValues = [
      ...faults,
      // What the schema refuses is missing from the values, and the chart's own rules would report it a second time.
      ...(hasErrors(faults) ? [] : markedIfUnverified(kind, chartValueFaults(application, kind, values))),
      ...retiredSettings(application, kind),
      ...unescapedValues(application, kind, values, cluster.catalog),
      ...inlineCredentials(application, kind),
    ];
    yield* findingsOf(application.manifest, ofValues, application.valuesPath);
    if (!hasErrors(faults)) checked.push({ application, values });
    if (!hasErrors(ofName) && !hasErrors(faults))
      yield* findingsOf(application.manifest, markedIfUnverified(kind, chartNameFaults(application, kind, values)));
    yield* findingsOf(application.manifest, deniedHosts(application, values, cluster));
    yield* findingsOf(application.manifest, needsOf(application, kind, values, cluster));
  }
  yield* referenceRules(checked, cluster);
  yield* backupRules(cluster);
  yield* definitionRules(cluster);
  yield* releaseClashes(cluster);
  yield* apiObjects(cluster);
}

/** What applications say about each other is true. */
function* referenceRules(checked: readonly CheckedApplication[], cluster: Cluster): Iterable<Finding> {
  const declared = new DeclaredApplications(checked, cluster);
  for (const each of checked) {
    const { kind, manifest, valuesPath } = each.application;
    const faults = describeKind(kind).references?.(each, declared) ?? [];
    yield* findingsOf(manifest, markedIfUnverified(cluster.kinds.get(kind), faults), valuesPath);
  }
}

/** Says so where the rule behind a fault was written for another chart than the imported one. */
function markedIfUnverified(kind: ApplicationKind | undefined, faults: Iterable<Fault>): Iterable<Fault> {
  if (!kind?.unverified) return faults;
  const note = `This check is unverified for the imported chart of ${kind.kind}. If check --render shows that it no longer applies, waive it.`;
  return Array.from(faults, (fault) => ({ ...fault, next: `${fault.next} ${note}` }));
}

function unknownKind(application: Application, { kinds, catalog }: Cluster): Finding {
  // A finished release holds all that the cluster needs. Its kind may come from a catalog that a chart installs.
  if (application.form === 'helm-release' && !replacementOfKind(application.kind)) {
    return {
      code: 'unchecked-kind',
      object: application.manifest,
      message: `${describeApplication(application)} is of a kind that Cozystack ${catalog.version} does not have, so its values are not checked`,
      next: 'Import its catalog with cozy8s import, and give the result to --cozystack.',
    };
  }
  return {
    code: 'unknown-kind',
    object: application.manifest,
    path: ['kind'],
    message: `Cozystack ${catalog.version} has no application kind ${application.kind}`,
    next:
      replacementOfKind(application.kind) ??
      didYouMean(application.kind, kinds.keys(), 'Declare its ApplicationDefinition, or import its catalog.'),
  };
}

/** Mirrors pkg/apis/apps/validation. */
function* nameFaults(application: Application, kind: ApplicationKind): Iterable<Fault> {
  const { name, namespace } = application;
  const refuse = (problem: string, next: string): Fault => ({
    code: 'invalid-name',
    path: ['metadata', 'name'],
    message: `${kind.kind} ${name} ${problem}`,
    next,
  });
  const longest = MAX_RELEASE_NAME_LENGTH - kind.prefix.length;
  const { fixedName, fixedNamespace } = describeKind(kind.kind);
  if (kind.kind === TENANT_KIND && !/^[a-z][a-z0-9]*$/.test(name)) {
    yield refuse(
      'has a name that Cozystack refuses',
      "Use a lowercase letter, then lowercase letters and digits. Dashes are not allowed, because they separate parent and child in a tenant's namespace.",
    );
  } else if (!/^[a-z](?:[-a-z0-9]*[a-z0-9])?$/.test(name)) {
    yield refuse(
      'has a name that Cozystack refuses',
      'Begin with a lowercase letter, and go on with lowercase letters, digits and inner dashes.',
    );
  } else if (fixedName && name !== fixedName) {
    yield refuse('has a name that its chart refuses', `Name it ${fixedName}.`);
  }
  if (name.length > longest) {
    yield refuse(
      `has a name of ${name.length} characters`,
      `Use at most ${longest} characters: Helm allows ${MAX_RELEASE_NAME_LENGTH} in a release name, including the prefix "${kind.prefix}".`,
    );
  }
  if (!canBeTenants(namespace) || (fixedNamespace && namespace !== fixedNamespace)) {
    yield {
      code: 'not-a-tenant-namespace',
      path: ['metadata', 'namespace'],
      message: `${kind.kind} ${name} ${namespace ? `is in the namespace ${namespace}` : 'has no namespace'}`,
      next: fixedNamespace
        ? `Its chart works only in the namespace ${fixedNamespace}.`
        : `Put it in a tenant's namespace: ${ROOT_NAMESPACE}, tenant-shop for the root tenant's child shop, or tenant-shop-dev for shop's child dev.`,
    };
  }
}

/** What is wrong around the `spec` of an `apps.cozystack.io` object, and would be lost in converting it. */
export function* envelopeFaults(application: Application): Iterable<Fault> {
  const { manifest } = application;
  if (application.form !== 'api-object') return;
  if (manifest.apiVersion !== APPLICATION_API_VERSION) {
    const message = `the cluster does not serve ${manifest.kind} in ${manifest.apiVersion}`;
    yield { code: 'unknown-kind', path: ['apiVersion'], message, next: `Use ${APPLICATION_API_VERSION}.` };
  }
  // A slip of indentation would otherwise leave the application at its defaults.
  for (const key of Object.keys(manifest).filter((each) => !API_OBJECT_KEYS.includes(each))) {
    const message = `${describeApplication(application)} has no top-level key ${key}`;
    yield { code: 'unknown-key', path: [key], message, next: 'Put its settings under spec.' };
  }
}

function* extraValuesSources(application: Application): Iterable<Fault> {
  const path = ['spec', 'valuesFrom'];
  if (application.form !== 'helm-release' || listAt(application.manifest, path).length <= 1) return;
  const message = `${describeApplication(application)} has more than one valuesFrom entry, and a Cozystack controller removes the extra entries`;
  yield {
    code: 'not-yours',
    path,
    message,
    next: 'Move their values into spec.values, and encrypt those that are secret.',
  };
}

/** Checks what Helm will check: the user's values laid over the chart's defaults. Returns those, less what is faulty. */
function checkValues(application: Application, kind: ApplicationKind): { faults: Fault[]; values: JsonMap } {
  const subject = describeApplication(application);
  const advise = (path: Path, value: unknown) => adviceOnRetired(kind.kind, path, value);
  const options = { subject, advise, fitting: fittingDefaults(kind) };
  if (!isMap(application.values))
    return { faults: checkSchema(application.values, kind.schema, options).faults, values: effectiveValues({}, kind) };

  const faults: Fault[] = [];
  const entries = Object.entries(application.values);
  for (const [key] of entries.filter(([each]) => each.startsWith('_'))) {
    faults.push({
      code: 'reserved-key',
      path: [key],
      message: `${subject} sets ${key}, but keys that begin with _ are reserved for the platform`,
      next: 'Remove the key.',
    });
  }
  const given = Object.fromEntries(entries.filter(([key]) => !key.startsWith('_')));
  const values = effectiveValues(given, kind);
  const { faults: found, sound } = checkSchema(values, kind.schema, options);
  const ofSchema = found.map((fault) => excuseHarmless(fault, application, values));
  return { faults: [...faults, ...ofSchema, ...emptyEntries(given, kind, subject)], values: sound as JsonMap };
}

/** Most of an application's values are its chart's defaults, which need checking only once. */
const fittingDefaults = memoize((kind: ApplicationKind): JsonMap => {
  const defaults = effectiveValues({}, kind);
  const faulty = checkSchema(defaults, kind.schema, { subject: kind.kind }).faults.map(({ path }) => path?.[0]);
  return Object.fromEntries(Object.entries(defaults).filter(([key]) => !faulty.includes(key)));
});

/** In YAML, `app:` with nothing after it is null, and Helm then drops the user or the database. */
function emptyEntries(values: JsonMap, kind: ApplicationKind, subject: string): Fault[] {
  const faults: Fault[] = [];
  visit(values, (value, path) => {
    if (value !== null) return;
    if (path.length === 1) {
      const { type, default: usual } = schemaAt(kind.schema, path) ?? {};
      const isNeeded = usual !== undefined && describeKind(kind.kind).neededKeys?.includes(String(path[0]));
      // Templates get by without a list and without resources, but mostly fail on reading a key of a missing map.
      if (!isNeeded && (!usual || type === 'array' || path[0] === 'resources')) return;
      const lost =
        type === 'object' ? 'the map that the chart expects' : `its default ${usual} and leaves the chart without one`;
      const message = `${subject}: ${formatPath(path)} is empty, which removes ${lost}`;
      const code = isNeeded ? 'refused-by-chart' : 'empty-entry';
      faults.push({ code, path: [...path], message, next: 'Give it a value, or leave the key out.' });
      return;
    }
    const outer = schemaAt(kind.schema, path.slice(0, -1));
    const key = String(path.at(-1));
    if (outer?.entries?.type === 'object') {
      faults.push({
        code: 'empty-entry',
        path: [...path],
        message: `${subject}: ${formatPath(path)} is empty, so Helm drops it`,
        next: 'Write {} to keep it with its defaults.',
      });
    } else if (outer?.properties && !outer.entries && !own(outer.properties, key)) {
      const above = path.slice(0, -1);
      const slip = valueReadAsKey(key, mapAt(values, above), outer, above);
      faults.push({
        code: 'unknown-key',
        path: slip ? above : [...path],
        message: subject + (slip?.message ?? ` has no key ${formatPath(path)}`),
        next: slip?.next ?? didYouMean(key, Object.keys(outer.properties)),
      });
    }
  });
  return faults;
}

/** One warning for all of them: it is about the form, not about any one object. */
function* apiObjects(cluster: Cluster): Iterable<Finding> {
  const objects = applicationsInApiForm(cluster);
  if (objects.length === 0) return;
  yield {
    code: 'api-objects',
    object: objects[0].manifest,
    message: `${objects.length === 1 ? 'this application is' : `${objects.length} applications are`} emitted as apps.cozystack.io objects: a server-side dry run really writes them, and a key that you remove stays on the cluster`,
    next: 'Never run kubectl diff on these objects. If your RBAC role may write HelmReleases, use the form helm-release instead.',
  };
}
