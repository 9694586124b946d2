import { resolve } from 'node:path';
import { ClusterReading, ClusterSides, clusterSides, dumpAsSide, uncomparedWarnings } from './cluster-side';
import { buildFrom, inNamespace, InputOptions } from '../input';
import { findBuiltInCatalog } from '../../catalog/built-in';
import { loadCatalog } from '../../catalog/catalog-file';
import { findStampedCatalog, hasStamp, stampOf } from '../../catalog/recorded-catalog';
import { CatalogData } from '../../catalog/types';
import {
  Diagnostic,
  DiagnosticError,
  formatLocation,
  hasErrors,
  isAboutHouseRule,
  severityOf,
} from '../../core/diagnostic';
import { Identity, idOf, Manifest } from '../../core/manifest';
import { fileLabel } from '../../core/text-file';
import { unlistedManifests } from '../../core/unlisted-manifests';
import { asWritten, emptySide } from '../../manifests/as-written';
import { Input } from '../../manifests/read';
import { readRevision } from '../../manifests/read-revision';
import { sharingReader } from '../../manifests/sharing-reader';
import { layoutOf } from '../../manifests/staged-output';
import { catalogIn, stampIn, versionOf } from '../../model/view-cluster';
import { releaseOfDump } from '../../model/live';
import { OPERATOR } from '../../cozystack/platform/operator-objects';
import { PLATFORM } from '../../cozystack/platform/settings';
import { OutputLayout, Side } from '../../review/types';

/** The options that say what the two sides are. */
export interface SideOptions extends InputOptions {
  readonly base?: string;
  readonly baseCozystack?: string;
  readonly synth?: boolean;
  readonly allowEmpty?: boolean;
}

/** The two sides of one cluster. */
export interface Sides extends Partial<Pick<ClusterSides, 'drift' | 'atWorst'>> {
  readonly before: Side;
  readonly after: Side;
  readonly warnings: readonly Diagnostic[];
}

/** What was read for one side. */
export interface SideInput extends Input, OutputLayout, Pick<Side, 'reviewRules'> {
  /** Set where the objects come from an app. They are final then: no option changes them. */
  readonly synthesizedWith?: CatalogData;
  /** Set where the objects were just read from a cluster. */
  readonly reading?: ClusterReading;
}

/** One side of a diff: a path, or objects that are at hand. */
export type DiffSide = string | SideInput;

/** Reads both sides, and decides what each is: manifests as they are applied, input of `synth`, or a dump. */
export function loadSides(before: DiffSide, after: DiffSide, options: SideOptions): Sides {
  const read = sharingReader();
  const older = readSide(before, options, options.base, read);
  const newer = readSide(after, options, undefined, read);
  const gainsKustomization = newer.stageFolders && !older.stageFolders && !isDump(older);
  return sidesOf(
    older,
    gainsKustomization && typeof after === 'string' ? withoutUnlisted(newer, after) : newer,
    options,
  );
}

/** Once a folder has our kustomization, Flux no longer sees the user's own manifests in it. */
function withoutUnlisted(side: SideInput, folder: string): SideInput {
  const unlisted = new Set(unlistedManifests(folder).map((file) => resolve(folder, file)));
  if (unlisted.size === 0) return side;
  return { ...side, objects: side.objects.filter(({ locate }) => !unlisted.has(resolve(locate([]).file ?? ''))) };
}

/** The same for sides that have been read. */
export function sidesOf(readBefore: SideInput, readAfter: SideInput, options: SideOptions): Sides {
  // A dump and a finished platform span many namespaces, and name them all.
  const isFinished = (input: SideInput) =>
    input.synthesizedWith || isDump(input) || input.objects.some(({ manifest }) => has([manifest], OPERATOR));
  const [older, newer] = [readBefore, readAfter].map((input) =>
    isFinished(input) ? input : inNamespace(input, options),
  );
  const diagnostics = [...older.diagnostics, ...newer.diagnostics];
  if (diagnostics.length > 0) throw new DiagnosticError(diagnostics);

  const [old, now] = [older, newer].map(asWritten);
  const ownBefore = catalogOf(older, options.baseCozystack ?? options.cozystack, newer);
  const ownAfter = catalogOf(newer, options.cozystack, older) ?? (options.baseCozystack ? loadCatalog() : undefined);
  let before = { manifests: old, catalog: ownBefore ?? ownAfter ?? loadCatalog() };
  let after: Side & typeof before = { manifests: now, catalog: ownAfter ?? before.catalog };

  const asksForSynth = [
    options.synth,
    options.mode,
    options.installerValues,
    options.clusterCa,
    options.applicationForm,
  ].some(Boolean);
  // After a synthesized platform, a platform Package without an operator can only be the input of the next synthesis.
  const followsOutput = !isDump(older) && versionOf(old) !== undefined && has(now, PLATFORM) && !has(now, OPERATOR);
  const canSynthesize = (input: SideInput, manifests: Manifest[]) =>
    manifests.length > 0 && !input.synthesizedWith && !isDump(input) && !has(manifests, OPERATOR);
  if (asksForSynth && canSynthesize(older, old)) before = synthesized(older, options, before.catalog);
  if ((asksForSynth || followsOutput) && canSynthesize(newer, now)) {
    const mode = options.mode ?? (followsOutput && has(old, PLATFORM) ? ('managed' as SideOptions['mode']) : undefined);
    after = synthesized(newer, { ...options, mode }, after.catalog, before.catalog);
  }

  const { warnings = [], reviewRules = [] } = options.rules ? houseRulesOn(newer, options, after.catalog) : {};
  const fromDump = (input: Input, other: Parameters<typeof dumpAsSide>[1]) => {
    const { objects, catalog, uncompared } = dumpAsSide(input, other);
    warnings.push(...uncomparedWarnings(uncompared));
    return { manifests: objects, catalog };
  };
  let ofCluster: ClusterSides | undefined;
  if (isDump(newer)) {
    const declared = isDump(older) ? [] : before.manifests;
    if (isDump(older)) before = fromDump(older, { declared, catalog: before.catalog });
    after = fromDump(newer, { declared, catalog: isDump(older) ? after.catalog : before.catalog });
  } else if (isDump(older)) {
    ofCluster = clusterSides(older, { ...after, stageFolders: newer.stageFolders }, warnings);
    before = { manifests: [...ofCluster.before.manifests], catalog: ofCluster.before.catalog };
    after = { ...after, manifests: [...ofCluster.after] };
  }
  return {
    before: { ...before, isDeliveredInStages: older.isDeliveredInStages, stageFolders: older.stageFolders },
    after: {
      ...after,
      isDeliveredInStages: newer.isDeliveredInStages,
      stageFolders: newer.stageFolders,
      handedOver: newer.handedOver,
      reviewRules: [...(newer.reviewRules ?? []), ...reviewRules],
    },
    drift: ofCluster?.drift,
    atWorst: ofCluster?.atWorst,
    warnings: [...warnings, ...overruledFlags(options, before.catalog, after.catalog)],
  };
}

/** A side that says which release it is for is believed, so a flag can be without effect. */
function overruledFlags(
  { baseCozystack, cozystack }: SideOptions,
  before: CatalogData,
  after: CatalogData,
): Diagnostic[] {
  const overruled = (flag: string, named: string | undefined, catalog: CatalogData): Diagnostic[] => {
    const { version } = catalog;
    if (named === undefined || hasStamp(loadCatalog(named), stampOf(catalog))) return [];
    const message = `${flag} ${named} has no effect, because that side of the comparison was synthesized for Cozystack ${version}`;
    return [{ code: 'no-effect', message, next: 'To review an upgrade, synthesize the input for the new release.' }];
  };
  return [...overruled('--base-cozystack', baseCozystack, before), ...overruled('--cozystack', cozystack, after)];
}

/** One side from the disk, or from a commit. */
export function readSide(path: DiffSide, { allowEmpty }: SideOptions, ref?: string, read = sharingReader()): SideInput {
  if (typeof path !== 'string') return path;
  const input = ref === undefined ? { ...read(path), ...layoutOf(path) } : readRevision(ref, path);
  if (input.objects.length > 0 || input.diagnostics.length > 0 || allowEmpty) return input;
  const label = ref === undefined ? fileLabel(path) : `${ref}:${path}`;
  throw emptySide(label, 'Check the path. If the side is meant to be empty, add --allow-empty.');
}

function has(manifests: readonly Manifest[], wanted: Identity): boolean {
  return manifests.some((each) => each.kind === wanted.kind && idOf(each) === idOf(wanted));
}

/** One pasted object must not turn a folder into a dump. */
function isDump({ objects, reading }: SideInput): boolean {
  return reading !== undefined || (objects.length > 0 && objects.every(({ served }) => served !== undefined));
}

/** The release that a side says it is for. The flag serves where it does not say, and names an imported catalog, as an app on the other side does. */
function catalogOf(input: SideInput, flag: string | undefined, other: SideInput): CatalogData | undefined {
  if (input.synthesizedWith) return input.synthesizedWith;
  const ofOtherSide = other.synthesizedWith ? [other.synthesizedWith] : (other.catalogs ?? []);
  const manifests = input.objects.map(({ manifest }) => manifest);
  const named = flag === undefined ? undefined : loadCatalog(flag);
  if (!isDump(input)) return catalogIn(manifests, [named, ...(input.catalogs ?? []), ...ofOtherSide]) ?? named;
  const version = releaseOfDump(manifests);
  const stamp = stampIn(manifests);
  const stamped = stamp?.digest && findStampedCatalog(stamp, [named, ...ofOtherSide]);
  if (stamped) return stamped;
  if (version === undefined || named?.version === version) return named;
  return ofOtherSide.find((each) => hasStamp(each, { version })) ?? findBuiltInCatalog(version) ?? named;
}

/** House rules judge the later side alone, so that the change which obeys a new rule can be reviewed. Errors throw. */
function houseRulesOn(later: Input, options: SideOptions, catalog: CatalogData) {
  const { diagnostics, cluster, reviewRules } = buildFrom(later, { ...options, catalog });
  const found = cluster ? diagnostics.filter(isAboutHouseRule) : [...diagnostics];
  if (hasErrors(found)) throw new DiagnosticError(found);
  return { warnings: found, reviewRules };
}

/** What only the new release refuses belongs in the report. Any other error is one of the input. */
function synthesized(input: Input, options: SideOptions, catalog: CatalogData, earlier = catalog) {
  const builtWith = (chosen: CatalogData) => {
    const { stages, diagnostics, cluster } = buildFrom(input, { ...options, catalog: chosen });
    const errors = diagnostics.filter((each) => severityOf(each) === 'error');
    if (!cluster) throw new DiagnosticError(errors);
    return { stages, errors: errors.filter((each) => !isAboutHouseRule(each)) };
  };
  const { stages, errors } = builtWith(catalog);
  // What the platform would be is then unknown, and a report would show all of it as changed or gone.
  if (errors.some(({ code }) => code === 'managed-mode-only' || code === 'platform-refused'))
    throw new DiagnosticError(errors);
  if (errors.length > 0) {
    const keyOf = (each: Diagnostic) => `${each.code} ${formatLocation(each)}`;
    const known = new Set((hasStamp(earlier, stampOf(catalog)) ? errors : builtWith(earlier).errors).map(keyOf));
    const faults = errors.filter((each) => known.has(keyOf(each)));
    if (faults.length > 0) throw new DiagnosticError(faults);
  }
  return { manifests: stages.flatMap((stage) => stage.objects), catalog, findings: errors };
}
