import { groupBy } from '../../core/collections';
import { Finding } from '../../core/diagnostic';
import { formatPath, Path, visit } from '../../core/json';
import { APPLICATION_GROUP, Kinds } from '../../core/kinds';
import { isLocalConfig, LOCAL_CONFIG } from '../../core/kustomize';
import { describe, groupOf, idOf, isType, Manifest } from '../../core/manifest';
import { isDnsLabel, isDnsSubdomain, isLabelKey, isLabelValue } from '../../core/names';
import { show, showType } from '../../core/sensitive';
import { didYouMean } from '../../core/suggest';
import { Annotations, RENDERED_INPUT } from '../../cozystack/annotations';
import { applicationOf, METADATA_PREFIX } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { waiverFault, waiversOf } from '../waivers';

const METADATA_KEYS = ['name', 'namespace', 'labels', 'annotations', 'finalizers', 'ownerReferences', 'generateName'];
const OUR_ANNOTATIONS: readonly string[] = Object.values(Annotations);

/** What holds for any object, whatever its kind. */
export function* objectRules(cluster: Cluster): Iterable<Finding> {
  yield* duplicates(cluster);
  const rendered = cluster.declared.find(
    (object) => object.metadata.annotations?.[Annotations.reviewOnly] !== undefined,
  );
  if (rendered) yield { ...RENDERED_INPUT, object: rendered };
  const servedTypes = groupBy(Object.keys(cluster.catalog.schemas), (type) => type.slice(0, type.indexOf('/')));
  for (const object of cluster.declared) {
    const served = servedTypes.get(groupOf(object));
    if (served) yield* unservedKind(object, served);
    yield* nameFindings(object, served !== undefined);
    yield* metadataKeys(object);
    yield* labelsAndAnnotations(object);
    yield* mergeKeys(object);
    if (isLocalConfig(object)) yield droppedByKustomize(object);
    for (const waiver of waiversOf(object)) {
      const fault = waiverFault(waiver);
      if (fault) yield { ...fault, object, path: ['metadata', 'annotations', Annotations.waiverPrefix + waiver.code] };
    }
  }
}

function* duplicates({ declared }: Cluster): Iterable<Finding> {
  for (const twins of groupBy(declared, idOf).values()) {
    if (twins.length === 1) continue;
    const next = isType(twins[0], Kinds.Package)
      ? 'Keep one declaration. To change a Package that the platform installs, use platform.findPackage().'
      : 'Keep one declaration, and remove or rename the others.';
    for (const object of twins) {
      yield {
        code: 'duplicate-object',
        object,
        message: `${describe(object)} is declared ${twins.length} times`,
        next,
      };
    }
  }
}

function* unservedKind(object: Manifest, served: readonly string[]): Iterable<Finding> {
  const isKnown = served.includes(`${object.apiVersion}/${object.kind}`);
  const sameKind = served.filter((type) => type.endsWith(`/${object.kind}`));
  const kinds = new Set(served.map((type) => type.slice(type.lastIndexOf('/') + 1)));
  // Cozystack's own group has further kinds, which later packages bring and which the catalog does not hold.
  const mayBeLater =
    groupOf(object) === groupOf(Kinds.Package) && /^(?:Workload|WorkloadMonitor|SchedulingClass)$/.test(object.kind);
  if (isKnown || mayBeLater) return;
  yield {
    code: 'unknown-kind',
    object,
    path: [sameKind.length > 0 ? 'apiVersion' : 'kind'],
    message: `the cluster does not serve ${object.kind} in ${object.apiVersion}`,
    next:
      sameKind.length > 0 ? `Use ${sameKind[0].slice(0, -object.kind.length - 1)}.` : didYouMean(object.kind, kinds),
  };
}

function* nameFindings(object: Manifest, isKnownKind: boolean): Iterable<Finding> {
  const { name, namespace } = object.metadata;
  const refuse = (key: string, next: string): Finding => ({
    code: 'invalid-name',
    object,
    path: ['metadata', key],
    message: `${object.kind} ${name} has the ${key} ${show(key === 'name' ? name : namespace)}`,
    next,
  });
  const labelRule = 'Use lowercase letters, digits and inner dashes, at most 63 characters.';
  if (namespace !== undefined && !isDnsLabel(namespace)) yield refuse('namespace', labelRule);
  if (isType(object, Kinds.Namespace) && !isDnsLabel(name)) yield refuse('name', labelRule);
  else if (isKnownKind && !isDnsSubdomain(name) && !applicationOf(object)) {
    yield refuse('name', 'Use lowercase letters, digits, dots and inner dashes.');
  } else if (/^\.{0,2}$|[/%]/.test(name)) yield refuse('name', 'Kubernetes allows no / or % in a name.');
}

/** Keys of `metadata` that Kubernetes does not have. */
export function* metadataKeys(object: Manifest): Iterable<Finding> {
  for (const key of Object.keys(object.metadata).filter((each) => !METADATA_KEYS.includes(each))) {
    const message = `${describe(object)} has no key ${formatPath(['metadata', key])}`;
    yield { code: 'unknown-key', object, path: ['metadata', key], message, next: didYouMean(key, METADATA_KEYS) };
  }
}

function* labelsAndAnnotations(object: Manifest): Iterable<Finding> {
  // Cozystack's API lengthens the keys when it writes the release.
  const prefix = groupOf(object) === APPLICATION_GROUP ? METADATA_PREFIX : '';
  for (const field of ['labels', 'annotations'] as const) {
    for (const [key, value] of Object.entries(object.metadata[field] ?? {})) {
      const path = ['metadata', field, key];
      const refuse = (problem: string, next: string): Finding => ({
        code: 'invalid-label',
        object,
        path,
        message: `${describe(object)}: ${formatPath(path.slice(1))} ${problem}`,
        next,
      });
      if (!isLabelKey(prefix + key)) {
        const room = `${prefix}${key}`.startsWith(METADATA_PREFIX)
          ? `45 characters, since ${METADATA_PREFIX} is put before it`
          : '63 characters';
        yield refuse(
          'is not a valid key',
          `Use letters, digits and inner -_. after an optional domain/, at most ${room}.`,
        );
      } else if (typeof value !== 'string') {
        yield refuse(`is ${showType(value)}`, 'It must be text: put it in quotes.');
      } else if (field === 'labels' && !isLabelValue(value)) {
        yield refuse(`is ${show(value, path)}`, 'Use letters, digits and inner -_. only, at most 63 characters.');
      } else if (key === Annotations.form) {
        yield refuse(
          `is ${show(value)}`,
          'This annotation takes only the value api-object, and only on an apps.cozystack.io object in YAML input.',
        );
      } else if (key.startsWith('cozy8s/') && !OUR_ANNOTATIONS.includes(key)) {
        yield refuse('is not a key that cozy8s knows', didYouMean(key, OUR_ANNOTATIONS));
      }
    }
  }
}

function droppedByKustomize(object: Manifest): Finding {
  return {
    code: 'local-config',
    object,
    path: ['metadata', 'annotations', LOCAL_CONFIG],
    message: `${describe(object)} has the annotation ${LOCAL_CONFIG}, so Kustomize drops it and Flux treats it as removed`,
    next: 'Remove the annotation, or take the object out of the input.',
  };
}

function mergeKeys(object: Manifest): Finding[] {
  const paths: Path[] = [];
  visit(object, (_, path) => path[path.length - 1] === '<<' && paths.push([...path]));
  return paths.map((path) => ({
    code: 'merge-key',
    object,
    path,
    message: `${describe(object)} has the key ${formatPath(path)}, which Kustomize drops or merges, so Flux will not apply it as written`,
    next: 'Rename the key.',
  }));
}
