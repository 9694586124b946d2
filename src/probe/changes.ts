import { ApplicationRenderer, Rendered } from './application-renderer';
import { Field, hasPlaceFor, Subject, unsetValue, withField } from './fields';
import { Finding, findingsOf, Trial } from './generalize';
import { isChoice, isCount, respelled, SAMPLE_WORD } from './samples';
import { culpritsAmong, exceptionsOf, filterAsync, flipsOf } from './settings';
import { Effect, KindEffects } from '../catalog/effects';
import { groupBy, memoize, sortedBy, unique } from '../core/collections';
import { compact, JsonMap, sameJson, unlessEmpty, valueAt, visit } from '../core/json';
import { entryOf } from '../object-kinds/table';
import { isUnset } from '../object-kinds/differences';
import { groupOf, idOf, Manifest } from '../core/manifest';
import { RISK_KINDS } from '../cozystack/hazard';
import { Harm, harmsOfUpgrade, holdsData, isHelmHook, Repair } from '../object-kinds';

/** The trials of one field under some values. */
interface Probe {
  readonly field: Field;
  readonly values: JsonMap;
  readonly trials: readonly Trial[];
  /** Whether the trials show all that the field does under these values. */
  readonly isConclusive: boolean;
  /** Whether the field changed anything. */
  readonly isRead: boolean;
  /** Whether it decides which objects with data there are, or which fields they have. */
  readonly isGate: boolean;
  /** The values on which the chart does not fail. */
  readonly rendered: readonly unknown[];
}

/** Finds the changes of a kind's values that harm its rendered objects. */
export class ChangeProber {
  private readonly fields: readonly Field[];
  private readonly probes: Probe[] = [];

  constructor(
    private readonly subject: Subject,
    private readonly renderer: ApplicationRenderer,
    private readonly repairs: readonly Repair[] = [],
  ) {
    this.fields = subject.fields.filter(({ role }) => role !== 'name');
  }

  /** Tries each field alone, and then in groups under the other settings that give other objects. */
  public async derive(): Promise<Omit<KindEffects, 'unescaped'>> {
    const { sparse, full, defaults } = this.subject;
    const first = await Promise.all(this.fields.map((field) => this.probe(field, sparse)));
    this.probes.push(...first);
    const stages = [await this.reshapings(sparse), [full, defaults, ...(await this.reshapings(full))]];
    for (const stage of stages) this.probes.push(...(await Promise.all(stage.map((each) => this.search(each)))).flat());

    const settings = [sparse, ...stages.flat()];
    const byField = [...groupBy(this.probes, ({ field }) => field)];
    const results = await Promise.all(
      byField.map(async ([field, probes]) => {
        const sources = await this.sourcesOf(field, probes);
        return { field, probes, sources, effects: await this.effectsOf(probes, sources.length > 0, settings) };
      }),
    );
    const isEverySettingSeen = await this.rendersEveryChoice();
    const harmless = results.filter(
      ({ effects, probes }) =>
        effects.length === 0 &&
        probes.every((each) => each.isConclusive) &&
        (isEverySettingSeen || probes.some((each) => each.isRead)),
    );
    const heirs = results.filter(({ sources }) => sources.length > 0);
    return {
      changes: sortedBy(results, ({ field }) => field.pattern).flatMap(({ effects }) => effects),
      inherits: Object.fromEntries(heirs.map(({ field, sources }) => [field.pattern, sources])),
      harmless: harmless.map(({ field }) => field.pattern).sort(),
    };
  }

  private async probe(field: Field, values: JsonMap): Promise<Probe> {
    const render = (value: unknown) => this.renderer.render(withField(values, field.path, value));
    const tried = async (samples: readonly unknown[]) => {
      const all = await Promise.all(samples.map(async (value) => ({ value, output: await render(value) })));
      return all.filter(({ output }) => !output.error);
    };
    const trialsOf = (results: Awaited<ReturnType<typeof tried>>) =>
      results.flatMap((old) =>
        results
          .filter((now) => now !== old)
          .map((now) => ({ before: old.value, after: now.value, harms: this.harms(old.output, now.output) })),
      );
    const results = await tried([...field.samples, ...(field.mayBeUnset ? [unsetValue(field)] : [])]);
    let trials = trialsOf(results);
    const otherSpelling = respelled(field.samples[0]);
    if (otherSpelling && trials.some(({ harms }) => harms.some(({ when }) => when === 'changes')))
      trials = trialsOf([...results, ...(await tried([otherSpelling]))]);

    const outputs = results.map(({ output }) => output);
    const base = await this.renderer.render(values);
    const isRead = outputs.some((output) => changedObjects(outputs[0].objects, output.objects).length > 0);
    const isRefused = outputs.some((output) => output.refusals > base.refusals);
    const reachesOpaque = outputs.some((output) => opaqueChanges(outputs[0], output).length > 0);
    const isConclusive = outputs.length > 1 && !reachesOpaque && (isRead || !isRefused || isChoice(field.schema));
    const withSample = results.filter(({ value }) => field.samples.includes(value));
    const isGate = unique(withSample.map(({ output }) => shapeOf(output))).length > 1;
    return { field, values, trials, isConclusive, isRead, isGate, rendered: withSample.map(({ value }) => value) };
  }

  /** Probes the fields that do something under these values which they have not been seen to do. */
  private async search(values: JsonMap): Promise<Probe[]> {
    const base = await this.renderer.render(values);
    if (base.error) return [];
    const earlier = groupBy(this.probes, ({ field }) => field);
    const probesOf = (field: Field) => earlier.get(field) ?? [];
    const harmsOf = (field: Field) => probesOf(field).flatMap(({ trials }) => trials.flatMap(({ harms }) => harms));
    const known = new Set(this.fields.flatMap(harmsOf).map(signatureOf));

    const showsNews = async (group: readonly Field[]) => {
      const changed = [0, -1].map((end) =>
        group.reduce((all, field) => withField(all, field.path, probesOf(field)[0].rendered.at(end)), values),
      );
      const outputs = await Promise.all(changed.map((each) => this.renderer.render(each)));
      const isQuiet = harmsOf(group[0]).length === 0;
      const isTrusted = probesOf(group[0]).every((each) => each.isConclusive);
      return outputs.some(
        (output, index) =>
          output.error !== undefined ||
          (isQuiet && isTrusted && opaqueChanges(base, output).length > 0) ||
          [...this.harms(base, output), ...this.harms(output, base), ...this.harms(output, outputs[1 - index])].some(
            (harm) => isQuiet || !known.has(signatureOf(harm)),
          ),
      );
    };
    // A switch, or a field that removes objects or entries, would hide what the others of its group do.
    const groups = groupBy(
      this.fields.filter((field) => hasPlaceFor(field, values) && probesOf(field)[0].rendered.length > 0),
      (field) => {
        const harms = harmsOf(field);
        const isGate = isChoice(field.schema) && probesOf(field).some((each) => each.isGate);
        if (isGate || field.schema.type === 'boolean' || harms.some(({ when }) => when === 'goes')) return field;
        const sort =
          field.role === 'entries' ? field.pattern.split('*').length : isChoice(field.schema) || isCount(field.schema);
        return `${sort} ${harms.length > 0} ${probesOf(field).every((each) => each.isConclusive)}`;
      },
    );
    const culprits = await Promise.all([...groups.values()].map((group) => culpritsAmong(group, showsNews)));
    return Promise.all(culprits.flat().map((field) => this.probe(field, values)));
  }

  /** The values that differ from these in one state and give objects of another shape, one for each shape. */
  private async reshapings(values: JsonMap): Promise<JsonMap[]> {
    const all = [values, ...flipsOf(this.fields, values).map((flip) => flip.values)];
    const outputs = await Promise.all(all.map((each) => this.renderer.render(each)));
    const shapes = outputs.map((output) => (output.error ? undefined : shapeOf(output)));
    return all.filter(
      (_, index) => index > 0 && shapes[index] !== undefined && shapes.indexOf(shapes[index]) === index,
    );
  }

  /** A field that seems ignored may be read under a choice on which the samples fail. */
  private async rendersEveryChoice(): Promise<boolean> {
    const { sparse, full } = this.subject;
    const choices = flipsOf(this.fields, sparse).filter(({ field }) => isChoice(field.schema));
    const failing = await filterAsync(choices, async ({ field, value, values }) => {
      const outputs = await Promise.all(
        [values, withField(full, field.path, value)].map((each) => this.renderer.render(each)),
      );
      return outputs.every((output) => output.error);
    });
    return failing.length === 0;
  }

  /** The namesakes whose value a harmful field takes while it is unset. */
  private async sourcesOf(field: Field, probes: readonly Probe[]): Promise<string[]> {
    let values = probes.find(({ trials }) => trials.some(({ harms }) => harms.length > 0))?.values;
    const sources: string[] = [];
    for (const namesake of field.namesakes) {
      if (!values) break;
      const unset: JsonMap = withField(values, field.path, unsetValue(field));
      const matches = await filterAsync(field.samples.slice(-2), async (value) => {
        const inheriting = withField(unset, namesake.path, value);
        const [left, given] = await Promise.all(
          [inheriting, withField(inheriting, field.path, value)].map((each) => this.renderer.render(each)),
        );
        return !left.error && this.harms(left, given).length + this.harms(given, left).length === 0;
      });
      if (matches.length < 2) continue;
      sources.push(namesake.pattern);
      values = withField(values, namesake.path, unsetValue(namesake));
    }
    return sources;
  }

  private async effectsOf(probes: readonly Probe[], isHeir: boolean, settings: readonly JsonMap[]): Promise<Effect[]> {
    const [{ field }] = probes;
    const gates = unique(this.probes.filter((each) => each.isGate).map((each) => each.field));
    const seen = probes.flatMap(({ values, trials }) => {
      const own = trials.filter(({ before, after }) => !isHeir || ![before, after].includes(unsetValue(field)));
      return findingsOf(field, own).map((finding) => ({ ...finding, values }));
    });
    const alike = groupBy(seen, ({ path, when, steps, harm }) => JSON.stringify([path, when, steps, harm.kind]));
    const effects = await Promise.all(
      sortedBy(alike.values(), ([finding]) => precedenceOf(finding)).map(async (findings) => {
        const [{ witness, harm }] = findings;
        const render = (values: JsonMap, value: unknown) => this.renderer.render(withField(values, field.path, value));
        const holds = async (values: JsonMap) => {
          const [old, now] = await Promise.all([witness.before, witness.after].map((value) => render(values, value)));
          return old.error || now.error ? undefined : this.harms(old, now).some(({ kind }) => kind === harm.kind);
        };
        const mayDiffer = async (values: JsonMap, other: JsonMap) => {
          const outputs = await Promise.all([values, other].map((each) => this.renderer.render(each)));
          const [old, now] = outputs.map((output) => shapeOf(output, harm.object.kind));
          return old !== now;
        };
        const starts = [...findings.map((each) => each.values), ...settings];
        const exceptions = await exceptionsOf(
          { field, holds, mayDiffer, rivals: this.rivalsOf(field, harm) },
          starts,
          this.fields,
          gates,
        );
        return exceptions.map((unless) => effectOf(findings[0], unlessEmpty(unless)));
      }),
    );
    return effects.flat().filter((effect, index, all) => !all.slice(0, index).some((each) => hides(each, effect)));
  }

  /** The optional fields that reach the same field of the same object, and so may override what this one does there. */
  private rivalsOf(field: Field, harm: Harm): Field[] {
    const isSamePlace = ({ object, path }: Harm) => idOf(object) === idOf(harm.object) && sameJson(path, harm.path);
    const probes = this.probes.filter(({ trials }) => trials.some(({ harms }) => harms.some(isSamePlace)));
    const isRival = (other: Field) => other.mayBeUnset && isUnset(valueAt(this.subject.sparse, other.path));
    // An object that is replaced has a hash for a name, which all of its fields reach.
    return field.role === 'value' && harm.kind === 'immutable'
      ? unique(probes.map((each) => each.field)).filter(isRival)
      : [];
  }

  private harms(before: Rendered, after: Rendered): Harm[] {
    if (before.error || after.error) return [];
    const [old, now] = [without(before.objects, after.objects), without(after.objects, before.objects)];
    // The application stays, so what goes is a part of it.
    return harmsOfUpgrade(old, now, { repairs: this.repairs }).map((harm) =>
      harm.when === 'goes' && !harm.isRejected ? { ...harm, kind: 'drop' } : harm,
    );
  }
}

function effectOf({ path, when, steps, harm }: Finding, unless: Effect['unless']): Effect {
  const keys = harm.path.map((step) => (step.includes(SAMPLE_WORD) ? '*' : step));
  // Of an item that goes, the table may name the size inside it.
  const end = when === 'goes' && keys.includes('*') ? keys.indexOf('*') + 1 : undefined;
  const field = unlessEmpty(keys.slice(0, end).join('.'));
  return compact({
    path,
    when,
    steps,
    unless,
    kind: harm.kind,
    object: harm.object.kind,
    field,
    outcome: harm.outcome,
  });
}

/** What holds for some changes of a field goes before what holds for all of them, and then the worse before the rest. */
function precedenceOf({ when, harm }: Finding): string {
  const isGeneral = ['changes', 'is-rewritten', 'comes-or-goes'].includes(when);
  return `${Number(isGeneral)} ${String(RISK_KINDS.indexOf(harm.kind)).padStart(2)}`;
}

/** Whether an effect fits every change that a later one does. */
function hides(first: Effect, later: Effect): boolean {
  const isSameChange = first.path === later.path && first.when === later.when && sameJson(first.steps, later.steps);
  const exceptions = Object.entries(first.unless ?? {});
  return (
    isSameChange && exceptions.every(([path, states]) => states.every((each) => later.unless?.[path]?.includes(each)))
  );
}

function signatureOf({ kind, object, path, when }: Harm): string {
  return `${kind} ${idOf(object)} ${path.join('.')} ${when}`;
}

function without(objects: readonly Manifest[], others: readonly Manifest[]): Manifest[] {
  const shared = new Set(others);
  return objects.filter((object) => !shared.has(object));
}

function changedObjects(before: readonly Manifest[], after: readonly Manifest[]): Manifest[] {
  const [old, now] = [without(before, after), without(after, before)];
  const missing = (list: Manifest[], others: Manifest[]) =>
    list.filter((object) => !others.some((other) => idOf(other) === idOf(object) && sameJson(other, object)));
  return [...missing(old, now), ...missing(now, old)];
}

/** The objects that stay and change, of which the table cannot tell what that does. */
function opaqueChanges(before: Rendered, after: Rendered): Manifest[] {
  const stays = (object: Manifest) =>
    [before, after].every(({ opaque }) => opaque.some((each) => idOf(each) === idOf(object)));
  return changedObjects(before.opaque, after.opaque).filter((object) => stays(object) && !isHelmHook(object));
}

/** Which objects there are and which fields they have: those of one kind, or else all on the host that can be harmed. */
function shapeOf({ objects }: Rendered, kind?: string): string {
  const isWatched = (object: Manifest) =>
    kind ? object.kind === kind : canBeHarmed(object) && !isHelmHook(object) && !valueAt(object.spec, ['kubeConfig']);
  return objects.filter(isWatched).map(shapeOfObject).join('\n');
}

/** Deployments, Jobs and Services are in every chart, and following each switch of theirs would multiply the renders. */
function canBeHarmed(object: Manifest): boolean {
  return holdsData(object) || (groupOf(object).includes('.') && entryOf(object)?.changes !== undefined);
}

const shapeOfObject = memoize((object: Manifest): string => {
  const keys = [idOf(object)];
  visit(object.spec, (_, path) => keys.push(String(path.at(-1))));
  return keys.join(' ');
});
