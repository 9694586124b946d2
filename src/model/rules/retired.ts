import { ApplicationKind } from '../../catalog/types';
import { Fault } from '../../core/diagnostic';
import { formatPath, own, Path, visit } from '../../core/json';
import { schemaAt } from '../../core/schema';
import { Application, describeApplication } from '../../cozystack/applications';
import { describeKind } from '../../cozystack/describe-kind';

// Cozystack's migrations rewrite live objects only, so an earlier spelling comes back from Git.

/** The same sizes under their new names: `medium` is not `t1.medium`. Mirrors pkg/apis/apps/presets. */
const RETIRED_PRESETS: Readonly<Record<string, string>> = {
  nano: 't1.nano',
  micro: 't1.micro',
  small: 't1.small',
  medium: 'c1.small',
  large: 'c1.medium',
  xlarge: 'c1.large',
  '2xlarge': 'c1.xlarge',
};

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
  return describeKind(kind).retiredKeys?.find((each) => each.path.test(path.join('.')) && (each.when?.(value) ?? true))
    ?.advice;
}
