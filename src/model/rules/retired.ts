import { RETIRED_PRESETS } from '../../cozystack/presets';
import { RetiredKey } from '../../cozystack/kind-description';
import { ApplicationKind } from '../../catalog/types';
import { Fault } from '../../core/diagnostic';
import { formatPath, JsonMap, own, Path, valueAt, visit } from '../../core/json';
import { schemaAt } from '../../core/schema';
import { Application, describeApplication } from '../../cozystack/applications';
import { describeKind } from '../../cozystack/describe-kind';

// Cozystack's migrations rewrite live objects only, so an earlier spelling comes back from Git.

/** What still works in an application's values, but has been replaced. */
export function retiredSettings(application: Application, kind: ApplicationKind): Fault[] {
  const { values } = application;
  const faults: Fault[] = [];
  const report = (path: Path, problem: string, next: string) =>
    faults.push({
      code: 'retired-setting',
      path: [...path],
      message: `${describeApplication(application)}: ${formatPath(path)} ${problem}`,
      next,
    });
  visit(values, (value, path) => {
    const preset = path.at(-1) === 'resourcesPreset' ? own(RETIRED_PRESETS, String(value)) : undefined;
    if (preset && schemaAt(kind.schema, path)?.enum?.includes(preset))
      report(path, `is the retired preset ${value}`, `Use ${preset}, which is the same size.`);
  });
  for (const deprecation of describeKind(kind.kind).deprecations?.(values, kind.schema) ?? []) report(...deprecation);
  return faults;
}

/** What replaced a kind that earlier releases had. */
export function replacementOfKind(kind: string): string | undefined {
  return describeKind(kind).replacement;
}

/** What replaced a key or a value that a kind had in earlier releases. */
export function adviceOnRetired(kind: string, path: Path, value: unknown): string | undefined {
  return retiredKey(kind, path, value)?.advice;
}

/** Turns the fault of an unknown key into a warning, if the key is retired and its value asks for what happens anyway. */
export function excuseHarmless(fault: Fault, application: Application, values: JsonMap): Fault {
  const { code, path = [] } = fault;
  const value = valueAt(values, path);
  if (code !== 'unknown-key' || !retiredKey(application.kind, path, value)?.isHarmless?.(value, values)) return fault;
  const message = `${describeApplication(application)}: ${formatPath(path)} is retired, and asks for what happens anyway`;
  return { ...fault, code: 'retired-setting', message, next: `Remove it. ${fault.next}` };
}

function retiredKey(kind: string, path: Path, value: unknown): RetiredKey | undefined {
  return describeKind(kind).retiredKeys?.find((each) => each.path.test(path.join('.')) && (each.when?.(value) ?? true));
}
