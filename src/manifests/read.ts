import * as path from 'node:path';
import { diskLister, ListFolder } from './list-folder';
import { parseCatalog } from '../catalog/catalog-file';
import { RECORDED_CATALOG_FILE } from '../catalog/recorded-catalog';
import { CatalogData } from '../catalog/types';
import { Diagnostic, DiagnosticError, Location, messageOf } from '../core/diagnostic';
import {
  compact,
  formatPath,
  isMap,
  JsonMap,
  listAt,
  mapAt,
  mapValues,
  Path,
  unlessEmpty,
  valueAt,
} from '../core/json';
import { Kinds } from '../core/kinds';
import { isKustomizationName } from '../core/kustomize';
import { isType, Manifest } from '../core/manifest';
import { CONSTRUCT_METADATA_FILE, RECORD_FILE } from '../core/output-folder';
import { show, showType } from '../core/sensitive';
import { fileLabel, readText, STDIN } from '../core/text-file';
import { parseYaml } from '../core/yaml-reader';
import { Annotations, RENDERED_INPUT } from '../cozystack/annotations';

/** An object from a file. */
export interface SourcedManifest {
  readonly manifest: Manifest;
  /** Set where the object was read from a cluster. `deleting` is one that only waits for its finalizers. */
  readonly served?: 'present' | 'deleting';
  /** Where the value at a path is written. */
  locate(path: Path): Location;
}

/** The objects that could be read, and what is wrong with the rest. */
export interface Input {
  readonly objects: SourcedManifest[];
  readonly diagnostics: Diagnostic[];
  /** The output folders of `synth` that lie inside the folders which were named. */
  readonly outputs?: readonly string[];
  /** The objects that were read from a cluster, whole: with their status and owners, and the Kustomizations of stages. */
  asServed?: Manifest[];
  /** The imported catalogs that output folders among them were synthesized with. */
  readonly catalogs?: readonly CatalogData[];
}

const MANIFEST_FILE = /\.(?:ya?ml|json)$/i;
const SERVER_METADATA = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
  'managedFields',
  'selfLink',
];
const USE_KUSTOMIZE = 'Pipe the output of kustomize build into -f -.';
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const CLUSTER_SCOPED = [
  Kinds.Package,
  Kinds.PackageSource,
  Kinds.ApplicationDefinition,
  Kinds.Namespace,
  Kinds.CustomResourceDefinition,
];

/** Whether a file of this name is read when its folder is. */
export function isManifestFile(name: string): boolean {
  return MANIFEST_FILE.test(name) && !name.startsWith('.') && name !== CONSTRUCT_METADATA_FILE;
}

/** Stand-ins for the steps of reading: to read a Git tree, to check an edit before it is saved, or to share work. */
export interface ReadSteps {
  readonly textOf?: (file: string) => string;
  readonly list?: ListFolder;
  readonly parse?: (text: string, file: string, input: Input) => void;
}

/** Reads files, folders and `-`. A file that is named twice is read once. */
export function readInput(
  paths: readonly string[],
  { textOf = readText, list = diskLister(), parse = parseManifests }: ReadSteps = {},
): Input {
  const outputs: string[] = [];
  const catalogs: CatalogData[] = [];
  const input: Input = { objects: [], diagnostics: [], outputs, catalogs };
  const seen = new Set<string>();
  const readable = new Set<string>();
  const supplying: string[] = [];
  const kustomizations = new Set<string>();
  const readFolder = (folder: string, names: readonly string[]): void => {
    const visible = names.filter((name) => !name.startsWith('.') && name !== 'node_modules').sort();
    const [start, faultsBefore] = [supplying.length, input.diagnostics.length];
    const entries = visible.map((name) => path.join(folder, name));
    for (const entry of entries) read(entry, false);
    const indexes = entries.filter((entry) => kustomizations.has(entry));
    if (indexes.length > 1) throw rivalKustomization(indexes);
    const [file] = indexes;
    if (!file) return;
    // Beside our record, the list names `flux/`, whose Kustomizations apply the other folders.
    const isStageFile = (each: string) => names.includes(RECORD_FILE) && path.dirname(each) !== path.dirname(file);
    const needed = supplying.slice(start).filter((each) => !isStageFile(each));
    const { faults, isListed } = checkKustomization(textOf(file), file, readable, needed);
    // Kustomize never opens a file that is not listed, so that one may be any YAML, such as a task runner's.
    const matters = ({ file: each }: Diagnostic) => each === undefined || isStageFile(each) || isListed(each);
    input.diagnostics.push(...input.diagnostics.splice(faultsBefore).filter(matters), ...faults);
  };
  const read = (file: string, isNamed: boolean): void => {
    try {
      const isManifest = isManifestFile(path.basename(file));
      const names = file === STDIN || (!isNamed && isManifest) ? undefined : list(file);
      if (!names && !isNamed && isKustomizationName(file)) return void kustomizations.add(file);
      if (names || isManifest) readable.add(path.resolve(file));
      if (names) {
        if (!isNamed && names.includes(RECORD_FILE)) outputs.push(file);
        readFolder(file, names);
        const recorded = path.join(file, RECORDED_CATALOG_FILE);
        if (names.includes(RECORDED_CATALOG_FILE)) catalogs.push(parseCatalog(textOf(recorded), recorded));
      } else if ((isManifest || isNamed) && !seen.has(path.resolve(file))) {
        seen.add(path.resolve(file));
        const before = input.objects.length;
        parse(textOf(file), fileLabel(file), input);
        if (input.objects.length > before) supplying.push(file);
      }
    } catch (error) {
      if (error instanceof DiagnosticError) input.diagnostics.push(...error.diagnostics);
      else
        input.diagnostics.push({ code: 'unreadable-file', file, message: messageOf(error), next: 'Check the path.' });
    }
  };
  for (const each of paths) read(each, true);
  return input;
}

/** What is wrong with a folder's kustomization, and which paths it makes Kustomize read. */
interface KustomizationCheck {
  readonly faults: Diagnostic[];
  isListed(file: string): boolean;
}

/**
 * We read a folder whole. A kustomization that lists more or less than that makes Flux apply something else.
 * @param readable the files and folders that have been read, by absolute path
 * @param needed the files below it that hold objects
 */
function checkKustomization(
  text: string,
  file: string,
  readable: ReadonlySet<string>,
  needed: readonly string[],
): KustomizationCheck {
  const { documents, diagnostics } = parseYaml(text, file);
  const [document] = documents;
  if (!document) return { faults: diagnostics, isListed: () => true };
  const folder = path.dirname(file);
  const resources = listAt(document.value, ['resources']).map((each) => path.posix.normalize(String(each)));
  const placeOf = (resource: string) => path.join(folder, resource, '.');
  const listed = new Set(resources.map(placeOf));
  const isListed = (each: string): boolean =>
    each !== folder && each !== path.dirname(each) && (listed.has(each) || isListed(path.dirname(each)));
  const omitted = needed.find((each) => !isListed(each));
  const foreign = resources.find(
    (each) => /^(?:\.\.?(?:\/|$)|\/)/.test(each) || !readable.has(path.resolve(folder, each)),
  );
  const mismatch = omitted
    ? `leaves out ${path.relative(folder, omitted)}`
    : foreign && `lists ${show(foreign)}, which is not a .yaml, .yml or .json file or a subfolder in its folder`;
  const fault =
    overlayFault(mapAt(document.value, [])) ??
    (mismatch && {
      path: ['resources'],
      message: `this kustomization ${mismatch}`,
      next: `List exactly the folder's manifests under resources. ${USE_KUSTOMIZE}`,
    });
  if (!fault) return { faults: [], isListed };
  const { message, next } = fault;
  return { faults: [{ code: 'invalid-object', message, next, ...document.locate(fault.path) }], isListed };
}

function rivalKustomization([first, second]: readonly string[]): DiagnosticError {
  const message = `the folder also has ${path.basename(first)}, and Kustomize refuses a folder with two kustomizations`;
  return new DiagnosticError({ code: 'invalid-object', file: second, message, next: 'Keep one of them.' });
}

/** The objects in a text, added to an input. Lists are opened, and what a server adds to an object is dropped. */
export function parseManifests(text: string, file: string, input: Input = { objects: [], diagnostics: [] }): Input {
  const { documents, diagnostics } = parseYaml(text, file);
  for (const diagnostic of diagnostics) input.diagnostics.push(diagnostic);
  let isRendered = false;
  const take = (value: unknown, locate: SourcedManifest['locate'], listType?: JsonMap): void => {
    if (isMap(value) && String(value.kind).endsWith('List') && (Array.isArray(value.items) || value.items === null)) {
      // The API server leaves the type off the items of a list of one kind.
      const itemType =
        value.kind === 'List' ? undefined : { apiVersion: value.apiVersion, kind: String(value.kind).slice(0, -4) };
      (value.items ?? []).forEach((item: unknown, index: number) =>
        take(item, (at) => locate(['items', index, ...at]), itemType),
      );
      return;
    }
    const object = listType && isMap(value) ? { ...listType, ...value } : value;
    const annotations = mapAt(object, ['metadata', 'annotations']);
    if (isMap(object) && servedState(object as Manifest) && !envelopeFault(object))
      (input.asServed ??= []).push(object as Manifest);
    // `synth` writes these around the objects, and would write them again.
    if (annotations[Annotations.appliesStage] !== undefined || annotations[Annotations.movedTo] !== undefined) return;
    if (annotations[Annotations.reviewOnly] !== undefined) {
      if (!isRendered) input.diagnostics.push({ ...RENDERED_INPUT, ...locate([]) });
      isRendered = true;
      return;
    }
    const kustomize = isKustomizeFile(object, file);
    const fault = kustomize ? overlayFault(object as JsonMap) : envelopeFault(object);
    if (fault) {
      input.diagnostics.push({
        code: 'invalid-object',
        message: fault.message,
        next: fault.next,
        ...locate(fault.path),
      });
    } else if (!kustomize) {
      input.objects.push({ manifest: asDeclared(object as Manifest), locate, served: servedState(object as Manifest) });
    }
  };
  for (const document of documents) take(document.value, (at) => document.locate(at));
  return input;
}

function isKustomizeFile(value: unknown, file: string): boolean {
  if (!isMap(value)) return false;
  if (value.apiVersion === undefined) return isKustomizationName(file);
  return String(value.apiVersion).startsWith('kustomize.config.k8s.io/');
}

/** A list of files can be passed over. Anything more changes the objects, and we would not. */
function overlayFault(kustomization: JsonMap): { path: Path; message: string; next: string } | undefined {
  const key = Object.keys(kustomization).find(
    (each) => !['apiVersion', 'kind', 'metadata', 'resources'].includes(each),
  );
  if (key === undefined) return undefined;
  return {
    path: [key],
    message: `this kustomization sets ${key}, which cozy8s does not apply`,
    next: USE_KUSTOMIZE,
  };
}

function servedState(object: Manifest): SourcedManifest['served'] {
  const { deletionTimestamp, uid, resourceVersion } = mapAt(object, ['metadata']);
  return deletionTimestamp ? 'deleting' : uid || resourceVersion ? 'present' : undefined;
}

function envelopeFault(value: unknown): { path: Path; message: string; next: string } | undefined {
  const next = 'Every document needs apiVersion, kind and metadata.name.';
  if (!isMap(value))
    return {
      path: [],
      message: `the document is ${showType(value)}, not a Kubernetes object`,
      next: typeof value === 'string' && /^\/[/*]/.test(value) ? 'Remove the comment: JSON has none.' : next,
    };
  const wrong = (at: Path, remedy: string) => ({
    path: at,
    message: `${formatPath(at)} is ${showType(valueAt(value, at))}`,
    next: remedy,
  });
  for (const at of [['apiVersion'], ['kind'], ['metadata', 'name']]) {
    const field = valueAt(value, at);
    if (field === undefined || field === null || field === '')
      return { path: at, message: `the document has no ${formatPath(at)}`, next };
    if (typeof field !== 'string') return wrong(at, 'It must be text: put it in quotes.');
  }
  if (!/^[^/\s]+(?:\/[^/\s]+)?$/.test(String(value.apiVersion)))
    return wrong(['apiVersion'], 'It must be GROUP/VERSION, or v1.');
  const metadata = value.metadata as JsonMap;
  if (typeof (metadata.namespace ?? '') !== 'string')
    return wrong(['metadata', 'namespace'], 'It must be text: put it in quotes.');
  const notAMap = ['labels', 'annotations'].find((key) => !isMap(metadata[key] ?? {}));
  return notAMap ? wrong(['metadata', notAMap], 'It must be a map.') : undefined;
}

function asDeclared({ status: _status, ...object }: Manifest): Manifest {
  const { namespace, labels, annotations } = object.metadata;
  const metadata = {
    ...mapValues(object.metadata as unknown as JsonMap, (value, key) =>
      SERVER_METADATA.includes(key) ? undefined : (value ?? undefined),
    ),
    // kubectl ignores the namespace of a cluster-scoped object.
    namespace: (!CLUSTER_SCOPED.some((type) => isType(object, type)) && namespace) || undefined,
    labels: unlessEmpty(labels),
    annotations: unlessEmpty(compact({ ...annotations, [LAST_APPLIED]: undefined })),
  };
  return { ...object, metadata: compact(metadata) } as unknown as Manifest;
}
