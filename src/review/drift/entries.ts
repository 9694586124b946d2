/** Puts a drift into words: its fields with secrets hidden, who made it, and how to keep or undo it. */
import { Difference } from './differences';
import { failureNote, Fate } from './fates';
import { removalLosses } from './removal-losses';
import { Author, DriftedField, DriftEntry, Remedy } from './types';
import { identityFields } from '../changes';
import { deleteCommand, fluxCommand, programFor, removeFieldsCommand } from '../kubectl-commands';
import { CatalogData } from '../../catalog/types';
import { sortedBy } from '../../core/collections';
import { compact, formatPath, isMap, Path, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { isType, Manifest } from '../../core/manifest';
import { Masker } from '../../core/secrets/masker';
import { followsSecretFlag, holdsSecret } from '../../core/secrets/places';
import { Annotations } from '../../cozystack/annotations';
import { applicationOf, TENANT_KIND } from '../../cozystack/applications';
import { asApiObject } from '../../model/live-object';
import { isController, isFlux, Manager, Ownership } from '../../model/live-ownership';
import { isSuspended } from '../../model/live-stages';

const LOST_RETENTION =
  'It has lost the annotation that retains it. Keep that annotation in Git, so that Flux puts it back.';

/** Writes the entries of one cluster. */
export class EntryWriter {
  /** @param context the kubeconfig context that the commands are held to, where it is known */
  constructor(
    private readonly masker: Masker,
    private readonly catalog: CatalogData,
    private readonly context?: string,
  ) {}

  /** Fields of an object that share a fate. */
  public fields(
    fate: Fate,
    differences: readonly Difference[],
    declared: Manifest,
    live: Manifest,
    applier?: Manifest,
  ): DriftEntry {
    const { verdict } = fate;
    const them = differences.length === 1 ? 'value' : 'values';
    const isTemporary = verdict === 'reverted' || verdict === 'pending';
    const keep = {
      advice: `Write the cluster's ${them} into your input, and commit${isTemporary ? ' before Flux next applies the stage' : ''}.`,
    };
    const isExposed = differences.some(
      ({ path, declared: value }) => path.at(-1) === Annotations.fluxPrune && value === 'disabled',
    );
    const added = differences.every((each) => each.declared === undefined);
    const removal = added && !isTemporary ? this.removal(live, differences) : undefined;
    return compact({
      ...this.heading(fate, live, [
        ...(isExposed ? [LOST_RETENTION] : []),
        ...(isTemporary ? failureNote(applier) : []),
      ]),
      fields: differences.map((each) => this.field(each, declared, live)),
      setBy: authorsOf(
        differences.flatMap(({ owners = [] }) => owners).filter((each) => verdict !== 'reverted' || !isFlux(each)),
      ),
      keep: verdict === 'pending' ? undefined : keep,
      undo: removal ?? this.applying(isTemporary, applier),
    });
  }

  /** A declared object that the cluster lacks. */
  public missing(fate: Fate, declared: Manifest, applier?: Manifest): DriftEntry {
    const isTemporary = fate.verdict === 'reverted' || fate.verdict === 'pending';
    const note =
      fate.verdict === 'reverted'
        ? 'It was deleted from the cluster. Flux creates it again, without its data.'
        : 'The cluster does not have it.';
    return compact({
      ...this.heading({ ...fate, note }, declared, isTemporary ? failureNote(applier) : [fate.note ?? []].flat()),
      keep: fate.verdict === 'pending' ? undefined : { advice: 'Remove it from the input.' },
      undo: this.applying(isTemporary, applier),
    });
  }

  /**
   * An object that the manifests lack.
   * @param additions where a chart owns the object: the fields that someone added to it
   */
  public undeclared(fate: Fate, live: Manifest, additions?: readonly Difference[]): DriftEntry {
    const writers = (additions?.flatMap(({ owners = [] }) => owners) ?? Ownership.of(live)?.managers ?? []).filter(
      (each) => !isController(each),
    );
    const adopt = {
      advice: 'Adopt the cluster into an empty folder, and copy its manifest to the input.',
      command: `${programFor('cozy8s adopt', this.context)} -o adopted`,
    };
    const holdsMore = applicationOf(live)?.kind === TENANT_KIND || isType(live, Kinds.Namespace);
    const command = deleteCommand(live, this.context);
    const deletion = command
      ? { advice: `Delete it, with ${holdsMore ? 'everything in it' : 'any data that it holds'}.`, command }
      : { advice: 'Do not delete it: that uninstalls the platform chart. cozy8s switch-mode removes it safely.' };
    const wasInGit = fate.verdict !== 'never-in-git';
    return compact({
      ...this.heading(
        fate,
        live,
        additions ? ["It belongs to one of Cozystack's charts, which sets none of these fields."] : [],
      ),
      fields: (additions ?? []).map((each) => this.field(each, live, live)),
      setBy: wasInGit ? [] : authorsOf(writers),
      keep: wasInGit ? { advice: "Declare it again. Git's history has its manifest." } : adopt,
      undo: fate.verdict === 'pending' ? undefined : additions ? this.removal(live, additions) : deletion,
    });
  }

  private heading({ verdict, note }: Fate, object: Manifest, moreNotes: readonly string[]): DriftEntry {
    const application = applicationOf(object);
    const notes = [...(note ? [note] : []), ...moreNotes];
    return {
      verdict,
      ...identityFields(application ? asApiObject(application) : object),
      fields: [],
      setBy: [],
      notes,
    };
  }

  private field({ path, declared: before, live: after }: Difference, declared: Manifest, live: Manifest): DriftedField {
    const isSecret = [declared, live].some((object) => isSecretAt(object, path));
    const shown = (value: unknown) => this.masker.value(value, isSecret, String(path.at(-1)));
    const steps = pathAsWritten(live, path).map((step) => (typeof step === 'string' ? this.masker.name(step) : step));
    return compact({ path: formatPath(steps), inGit: shown(before), onCluster: shown(after) });
  }

  private removal(live: Manifest, differences: readonly Difference[]): Remedy {
    const paths = differences.map(({ path }) => path);
    const advice = [
      `Remove ${paths.length === 1 ? 'the field' : 'the fields'} from the cluster.`,
      ...removalLosses(live, paths, this.catalog, this.masker),
    ].join(' ');
    const hidesKey = paths.flat().some((step) => typeof step === 'string' && this.masker.name(step) !== step);
    return hidesKey ? { advice } : { advice, command: removeFieldsCommand(live, paths, this.context) };
  }

  private applying(isTemporary: boolean, applier?: Manifest): Remedy {
    if (applier && isSuspended(applier))
      return { advice: 'Resume the stage.', command: fluxCommand('resume', applier, this.context) };
    if (!isTemporary) return { advice: 'Let Flux apply the object, or apply its manifest yourself.' };
    const advice = applier ? 'Wait for Flux, or make it apply the stage now.' : 'Wait for Flux.';
    return compact({ advice, command: applier && fluxCommand('reconcile', applier, this.context) });
  }
}

/** A path as the object's author writes it: an application's values have no prefix. */
export function pathAsWritten(object: Manifest, path: Path): Path {
  const valuesPath = applicationOf(object)?.valuesPath ?? [];
  const isValue = path.length > valuesPath.length && valuesPath.every((step, index) => path[index] === step);
  return isValue ? path.slice(valuesPath.length) : path;
}

function isSecretAt(object: Manifest, path: Path): boolean {
  if (isType(object, Kinds.Secret) && path[0] !== 'metadata' && path[0] !== 'type') return true;
  return path.some((step, index) => {
    const parent = valueAt(object, path.slice(0, index));
    if (Array.isArray(parent)) return followsSecretFlag(parent, Number(step));
    return holdsSecret(isMap(parent) ? parent : {}, String(step));
  });
}

function authorsOf(managers: readonly Manager[]): Author[] {
  const latest = new Map(
    sortedBy(managers, ({ time = '' }) => time).map(({ name, time }) => [name, compact({ manager: name, time })]),
  );
  return [...latest.values()];
}
