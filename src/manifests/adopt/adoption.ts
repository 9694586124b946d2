import { CatalogData } from '../../catalog/types';
import { PlatformMode } from '../../constructs/platform-props';
import { groupBy, unique } from '../../core/collections';
import { Diagnostic, Finding, severityOf } from '../../core/diagnostic';
import {
  compact,
  formatPath,
  isMap,
  JsonMap,
  mapValues,
  own,
  Path,
  sameJson,
  unlessEmpty,
  valueAt,
} from '../../core/json';
import { annotate, describe, idOf, Manifest } from '../../core/manifest';
import { listed } from '../../core/wording';
import { Annotations } from '../../cozystack/annotations';
import { applicationOf, describeApplication, METADATA_PREFIX } from '../../cozystack/applications';
import { liveSide, LiveState, liveState } from '../../model/live';
import { asApiObject, asRelease } from '../../model/live-object';
import { chosenVariant, PackageManifest } from '../../cozystack/packages';
import { installerFromLegacy } from '../../cozystack/platform/legacy-settings';
import { installerValuesOf } from '../../cozystack/platform/live-operator';
import { OPERATOR } from '../../cozystack/platform/operator-objects';
import { PLATFORM, resolveSettings, VALUES_PATH } from '../../cozystack/platform/settings';
import { waiverFault } from '../../model/waivers';
import { build } from '../build';

const WAIVER_REASON = 'The cluster had it so when it was adopted.';
const MOST_LISTED = 5;
const KUSTOMIZE_MARK = 'kustomize.toolkit.fluxcd.io/';

/** A cluster as input. */
export interface Adoption {
  readonly catalog: CatalogData;
  /** As users write them: the platform as its Package, applications as objects of Cozystack's API. */
  readonly objects: readonly Manifest[];
  /** The values of upstream's installer chart that differ from those that the platform implies. */
  readonly installer: JsonMap;
  /** What is left out or would change. An error here is one that `synth` will report too. */
  readonly findings: readonly Finding[];
}

/** Turns the objects of a cluster into input, and then synthesizes that to learn what it failed to capture. */
export function adopt(dump: readonly Manifest[], catalog: CatalogData): Adoption {
  const state = liveState(dump, catalog);
  const find = (id: string) => state.declared.find((object) => idOf(object) === id);
  const [platform, operator] = [find(idOf(PLATFORM)) as PackageManifest | undefined, find(idOf(OPERATOR))];
  const findings = [...state.findings, ...unmappedFindings(state.unmapped), ...otherWriters(dump, state, catalog)];
  const found = state.declared
    .filter((object) => object !== operator)
    .map((each) => asInput(each, state, catalog, findings));

  let installer: JsonMap = {};
  if (platform && operator) {
    const values = valueAt(platform, VALUES_PATH) ?? {};
    installer = installerValuesOf(operator, resolveSettings({ catalog, variant: chosenVariant(platform), values }));
  } else if (platform) {
    installer = installerFromLegacy((wanted) => dump.find((object) => idOf(object) === idOf(wanted)));
    findings.push({
      code: 'adoption-changes',
      object: OPERATOR,
      message: `${describe(OPERATOR)} was not found, so adopt assumes the operator of Cozystack ${catalog.version} with its default settings`,
      next: 'If the cluster runs another release, applying the output upgrades or downgrades it. Add the Deployment to the dump, and adopt again.',
    });
  } else if (operator) {
    findings.push({
      code: 'not-adopted',
      object: OPERATOR,
      message: `${describe(OPERATOR)} is left out, because there is no ${describe(PLATFORM)}`,
      next: 'A cluster in expanded mode has no platform Package. Keep using the input that the cluster was synthesized from.',
    });
  }

  const first = synthesizeAdopted(found, installer, catalog);
  const waivable = first.errors.filter(({ code, file }) => file && !waiverFault({ code, reason: WAIVER_REASON }));
  const byObject = groupBy(waivable, (error) => error.file);
  const objects = found.map((object) => {
    const codes = (byObject.get(idOf(object)) ?? []).map(({ code }) => Annotations.waiverPrefix + code);
    return annotate(object, Object.fromEntries(codes.map((key) => [key, WAIVER_REASON])));
  });
  for (const { code, message, next, object } of waivable) {
    const advice = `${next} Then remove the annotation ${Annotations.waiverPrefix}${code}.`;
    findings.push({ code: 'adopted-as-found', object, message: `${code} is waived: ${message}`, next: advice });
  }
  const final = waivable.length > 0 ? synthesizeAdopted(objects, installer, catalog) : first;
  const errors = final.errors.map(({ file: _id, ...finding }) => finding);
  return {
    catalog,
    objects,
    installer,
    findings: [...findings, ...differencesFromCluster(dump, final.objects, catalog), ...errors],
  };
}

function asInput(object: Manifest, state: LiveState, catalog: CatalogData, findings: Finding[]): Manifest {
  const ofChart = state.fromChart.get(idOf(object));
  if (ofChart) return { ...object, spec: withoutChartOwnedValues(object.spec, ofChart.spec) ?? {} };
  const application = applicationOf(object);
  if (!application || application.form === 'api-object' || !own(catalog.kinds, application.kind)) return object;
  const input = asApiObject(application);
  const differing = differences(asRelease(input, catalog), object);
  if (differing.length === 0) return input;
  findings.push({
    code: 'adopted-as-found',
    object,
    message: `${describeApplication(application)} is adopted as a plain HelmRelease, because these fields differ from what Cozystack's API would write: ${listed(differing.map(formatPath), MOST_LISTED)}`,
    next: `The HelmRelease works as it is. To give it Cozystack's usual settings, declare it as a ${application.kind} with the same values.`,
  });
  return object;
}

/** The chart would put its own value back at its next upgrade, and the two would then overwrite each other. */
function withoutChartOwnedValues(value: unknown, ofChart: unknown): unknown {
  if (!isMap(value) || !isMap(ofChart)) return ofChart === undefined ? value : undefined;
  return unlessEmpty(compact(mapValues(value, (inner, key) => withoutChartOwnedValues(inner, own(ofChart, key)))));
}

/** What `synth` makes of an input. In place of a file, an error names the id of the input that it comes from. */
function synthesizeAdopted(objects: readonly Manifest[], installer: JsonMap, catalog: CatalogData) {
  const at = (id: string) => () => ({ file: id });
  const { stages, diagnostics } = build(
    { objects: objects.map((manifest) => ({ manifest, locate: at(idOf(manifest)) })), diagnostics: [] },
    {
      catalog,
      mode: PlatformMode.MANAGED,
      installer: unlessEmpty(installer) && { value: installer, locate: at(idOf(PLATFORM)) },
    },
  );
  const errors: Diagnostic[] = diagnostics.filter((each) => severityOf(each) === 'error' && each.code !== 'no-input');
  return { objects: stages.flatMap((stage) => stage.objects), errors };
}

function differencesFromCluster(
  dump: readonly Manifest[],
  output: readonly Manifest[],
  catalog: CatalogData,
): Finding[] {
  const live = new Map(liveSide(dump, { declared: output, catalog }).objects.map((each) => [idOf(each), each]));
  return output.flatMap((object): Finding[] => {
    const before = live.get(idOf(object));
    const paths = before && differences(before, object).map(formatPath);
    if (paths?.length === 0) return [];
    const message = paths
      ? `${describe(object)} differs between the adopted files and the cluster, in these fields: ${listed(paths, MOST_LISTED)}`
      : `${describe(object)} is not on the cluster, and would be created`;
    const next =
      'Run cozy8s diff between the dump and the output, and correct the adopted files or the cluster before you apply the output.';
    return [{ code: 'adoption-changes', object, message, next }];
  });
}

function unmappedFindings(unmapped: readonly Manifest[]): Finding[] {
  return unmapped.map((object) => {
    const reason = applicationOf(object)
      ? "Cozystack's API has no kind for this module's values"
      : 'it is not part of the platform, a package, an application or Flux';
    const next = 'It stays on the cluster as it is. To manage it too, add its manifest to the input.';
    return { code: 'not-adopted', object, message: `${describe(object)} is left out: ${reason}`, next };
  });
}

/** Kustomizations that apply adopted objects today, be it through Cozystack's API, which puts a prefix on their marks. */
function otherWriters(dump: readonly Manifest[], state: LiveState, catalog: CatalogData): Finding[] {
  const adopted = new Set(state.declared.map(idOf));
  const label = ({ metadata: { labels } }: Manifest, key: string) =>
    labels?.[KUSTOMIZE_MARK + key] ?? labels?.[METADATA_PREFIX + KUSTOMIZE_MARK + key];
  const applied = dump.filter(
    (object) => label(object, 'name') !== undefined && adopted.has(idOf(asRelease(object, catalog))),
  );
  const writers = groupBy(applied, (object) => `${label(object, 'namespace')}/${label(object, 'name')}`);
  return Array.from(writers, ([writer, objects]) => ({
    code: 'adoption-has-rival',
    message: `the Flux Kustomization ${writer} already applies ${listed(objects.map(describe), MOST_LISTED)}`,
    next: 'Unless the adopted output replaces that Kustomization, first set its prune to false and remove these objects from its source.',
  }));
}

function differences(a: unknown, b: unknown, path: Path = []): Path[] {
  if (sameJson(a, b)) return [];
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length)
    return a.flatMap((item, index) => differences(item, b[index], [...path, index]));
  if (!isMap(a) || !isMap(b)) return [path];
  const keys = unique([...Object.keys(a), ...Object.keys(b)]).sort();
  return keys.flatMap((key) => differences(own(a, key), own(b, key), [...path, key]));
}
