import { COUNTS, Figures, figuresByName } from './figures';
import { fitFormula, Sighting, UNKNOWN } from './fit';
import { Knob, knobsOf, MARKED_RATIOS, Setting, valuesOf, withNamedEntries } from './knobs';
import { TENANT_PREFIX } from '../../catalog/conventions';
import { ApplicationKind } from '../../catalog/types';
import { Formula, WorkloadFormulas } from '../../catalog/usage';
import { sortedBy } from '../../core/collections';
import { compact, JsonMap, sameJson, valueAt } from '../../core/json';
import { isType } from '../../core/manifest';
import { Kinds } from '../../core/kinds';
import { Inputs } from '../../model/usage/formulas';
import { workloadsOf } from '../../object-kinds/workloads';
import { ApplicationRenderer } from '../application-renderer';
import { Subject, withField } from '../fields';
import { culpritsAmong } from '../settings';
import { SAMPLE_WORD } from '../samples';
import { TENANT_KIND } from '../../cozystack/applications';

/** The most settings that are rendered for one figure. A figure that needs more counts as unknown. */
const MOST_SETTINGS = 600;

/** A figure of a workload that was seen. */
interface Trace {
  /** A setting under which it exists. */
  readonly home: Setting;
  /** The knobs that changed it. */
  readonly knobs: Set<Knob>;
}

/** Finds what a kind's chart runs. It turns each knob to see which figures it changes, and then fits a formula to each. */
export class UsageProber {
  private readonly knobs: readonly Knob[];
  /** By workload, and then by figure. */
  private readonly traces = new Map<string, Map<string, Trace>>();
  private readonly renders = new Map<string, Promise<Map<string, Figures> | undefined>>();

  constructor(
    private readonly kind: ApplicationKind,
    private readonly subject: Subject,
    private readonly renderer: ApplicationRenderer,
  ) {
    this.knobs = knobsOf(kind.schema, subject);
  }

  /** Undefined where the chart fails on the marked values. */
  public async derive(): Promise<WorkloadFormulas[] | undefined> {
    if (!(await this.render(new Map()))) return undefined;
    const starts: Setting[] = [new Map()];
    for (const start of starts) {
      // A value that is set hides those that it goes before, so each start is also tried with nothing optional.
      const optional = this.knobs.filter((knob) => knob.mayBeUnset && knob.role !== 'choice');
      const lean = new Map([...optional.map((knob) => [knob, knob.others.at(-1)] as const), ...start]);
      starts.push(...(await this.explore(start)));
      await this.explore(lean);
    }
    const traces = sortedBy(this.traces, ([name]) => name);
    return Promise.all(traces.map(([name, ofFigures]) => this.formulasOf(name, ofFigures)));
  }

  /** Turns each knob of a setting once. Returns the settings under which further figures appeared. */
  private async explore(start: Setting): Promise<Setting[]> {
    const before = await this.render(start);
    if (!before) return [];
    this.record(start, before);
    const turns = (await this.knobsWorthTurning(start, before)).flatMap((knob) =>
      positionsOf(start, knob).map((setting) => ({ knob, setting })),
    );
    const results = await Promise.all(turns.map(({ setting }) => this.render(setting)));
    return turns.flatMap(({ knob, setting }, index) => {
      const after = results[index];
      if (!after) return [];
      const isNew = this.record(setting, after);
      for (const name of new Set([...before.keys(), ...after.keys()])) {
        const [old, now] = [before.get(name), after.get(name)];
        const changed = old && now ? Object.keys({ ...old, ...now }).filter((key) => old[key] !== now[key]) : COUNTS;
        for (const key of changed) this.traces.get(name)?.get(key)?.knobs.add(knob);
      }
      return isNew ? [setting] : [];
    });
  }

  /** Most optional texts change nothing here, and are ruled out in groups. */
  private async knobsWorthTurning(start: Setting, before: Map<string, Figures>): Promise<Knob[]> {
    const turnable = this.knobs.filter(({ others }) => others.length > 0);
    const texts = turnable.filter(({ role }) => role === 'text');
    const culprits = await culpritsAmong(texts, async (group) => {
      const after = await this.render(group.reduce((setting, knob) => positionsOf(setting, knob)[0], start));
      return !after || !sameJson([...after], [...before]);
    });
    return turnable.filter((knob) => knob.role !== 'text' || culprits.includes(knob));
  }

  /** Returns whether one of the figures is new. */
  private record(setting: Setting, workloads: Map<string, Figures>): boolean {
    let isNew = false;
    for (const [name, figures] of workloads) {
      const traces = this.traces.get(name) ?? new Map<string, Trace>();
      this.traces.set(name, traces);
      for (const key of Object.keys(figures).filter((each) => !traces.has(each))) {
        traces.set(key, { home: setting, knobs: new Set() });
        isNew = true;
      }
    }
    return isNew;
  }

  private async formulasOf(name: string, traces: Map<string, Trace>): Promise<WorkloadFormulas> {
    const repeating = await this.repeatingEntries(name, traces.get('count') as Trace);
    const innermost = repeating.at(-1);
    const isNested = repeating.every(({ pattern }) => innermost?.pattern.startsWith(pattern));
    const figures = await Promise.all(
      Array.from(traces, async ([key, { home, knobs }]): Promise<[string, Formula]> => {
        const turned = this.knobs.filter((knob) => knobs.has(knob) && !repeating.includes(knob));
        return [key, key === 'count' && !isNested ? UNKNOWN : await this.formulaOf(name, key, home, turned)];
      }),
    );
    const stated = figures.filter(([key, formula]) => formula !== (key === 'maximum' ? 0 : null));
    return compact({ name, each: innermost && `${innermost.pattern}.*`, figures: Object.fromEntries(stated) });
  }

  /** The maps and lists in which a second entry brings a second such workload, outer ones first. */
  private async repeatingEntries(name: string, { home, knobs }: Trace): Promise<Knob[]> {
    const sizeUnder = async (values: JsonMap) => {
      const figures = (await this.figuresOf(values, 1))?.get(name);
      return Number(figures?.count ?? 0) + Number(figures?.maximum ?? 0);
    };
    const values = valuesOf(this.subject, this.knobs, home, 1);
    const lists = this.knobs.filter((knob) => knob.role === 'entries' && knobs.has(knob) && !home.has(knob));
    const [single, ...doubled] = await Promise.all(
      [values, ...lists.map((knob) => withSecondEntry(values, knob))].map(sizeUnder),
    );
    return lists.filter((_, index) => doubled[index] === 2 * single);
  }

  private async formulaOf(name: string, key: string, home: Setting, turned: readonly Knob[]): Promise<Formula> {
    if (turned.reduce((product, { others }) => product * (others.length + 1), 1) > MOST_SETTINGS) return UNKNOWN;
    const settings = turned.reduce((all, knob) => all.flatMap((each) => [each, ...positionsOf(each, knob)]), [home]);
    const sightings = await Promise.all(
      settings.map(async (setting): Promise<Sighting[]> => {
        const [first, second] = await Promise.all([this.render(setting, 0), this.render(setting, 1)]);
        const isCount = COUNTS.includes(key);
        if (!first || !second || !(isCount || (first.has(name) && second.has(name)))) return [];
        const figureIn = (workloads: Map<string, Figures>) => workloads.get(name)?.[key] ?? (isCount ? 0 : undefined);
        const inputs = [this.inputsOf(setting, 0), this.inputsOf(setting, 1)] as const;
        return [{ setting, inputs, figures: [figureIn(first), figureIn(second)] }];
      }),
    );
    return fitFormula(sightings.flat(), turned, this.knobs);
  }

  private inputsOf(setting: Setting, render: 0 | 1): Inputs {
    const values = valuesOf(this.subject, this.knobs, setting, render);
    const byPattern = new Map(this.knobs.map(({ pattern, path }) => [pattern, valueAt(values, path)]));
    return { ratios: MARKED_RATIOS[render], read: (pattern) => byPattern.get(pattern) };
  }

  private render(setting: Setting, render: 0 | 1 = 1): Promise<Map<string, Figures> | undefined> {
    return this.figuresOf(valuesOf(this.subject, this.knobs, setting, render), render);
  }

  private figuresOf(values: JsonMap, render: 0 | 1): Promise<Map<string, Figures> | undefined> {
    const key = JSON.stringify([render, values]);
    const known = this.renders.get(key) ?? this.readFigures(values, render);
    this.renders.set(key, known);
    return known;
  }

  private async readFigures(values: JsonMap, render: 0 | 1): Promise<Map<string, Figures> | undefined> {
    const ratios = Object.entries(MARKED_RATIOS[render]).map(([name, ratio]) => [
      `${name}-allocation-ratio`,
      `${ratio}`,
    ]);
    const { objects, opaque, error } = await this.renderer.render(withNamedEntries(values), Object.fromEntries(ratios));
    if (error) return undefined;
    // A tenant's modules are applications with formulas of their own.
    const unrendered = this.kind.kind === TENANT_KIND ? [] : opaque;
    const counted = objects.filter((object) => !isType(object, Kinds.HelmRelease) || unrendered.includes(object));
    const { releaseName, namespace } = this.renderer.application;
    return figuresByName(
      counted.flatMap((object) => workloadsOf(object, objects)),
      [releaseName, namespace, namespace.slice(TENANT_PREFIX.length)],
    );
  }
}

/** The settings that differ from one in a single knob. */
function positionsOf(setting: Setting, knob: Knob): Setting[] {
  const others = knob.others.filter((value) => !setting.has(knob) || value !== setting.get(knob));
  const first = setting.has(knob) ? [new Map([...setting].filter(([each]) => each !== knob))] : [];
  return [...first, ...others.map((value) => new Map([...setting, [knob, value]]))];
}

function withSecondEntry(values: JsonMap, { path }: Knob): JsonMap {
  const entries = valueAt(values, path) as JsonMap | unknown[];
  const [entry] = Object.values(entries);
  return withField(values, path, Array.isArray(entries) ? [entry, entry] : { ...entries, [`${SAMPLE_WORD}b`]: entry });
}
