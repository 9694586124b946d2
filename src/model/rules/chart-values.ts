import { faultsOfRefusals } from '../../cozystack/refusal-faults';
import { unitFaults } from './quantities';
import { refusalFaults } from './refused-objects';
import { ApplicationKind } from '../../catalog/types';
import { Fault } from '../../core/diagnostic';
import { formatPath, JsonMap, Path, valueAt } from '../../core/json';
import { Application, describeApplication } from '../../cozystack/applications';
import { describeKind } from '../../cozystack/describe-kind';
import { ChartObject } from '../../cozystack/kind-description';

/** What is wrong with values that fit their schema: the chart fails on them, or what it makes of them does not work. */
export function chartValueFaults(application: Application, kind: ApplicationKind, values: JsonMap): Fault[] {
  const { refusals, doubts, chartObjects } = describeKind(kind.kind);
  const context = { name: application.name, schema: kind.schema };
  const ofUnits = unitFaults(application, kind, values);
  const ofObjects = [...(chartObjects?.(values) ?? [])].flatMap((each) => objectFaults(application, each));
  return [
    ...faultsOfRefusals(application, refusals?.(values, context) ?? []),
    ...faultsOfRefusals(application, doubts?.(values, context) ?? [], 'doubtful-value'),
    ...ofUnits.filter((each) => !ofObjects.some(({ path }) => path?.join() === each.path?.join())),
    ...ofObjects,
  ];
}

/** What the table of object kinds refuses in an object of the chart, traced to the value that causes it. */
function objectFaults(application: Application, { object, origins }: ChartObject): Fault[] {
  return refusalFaults(object).flatMap(({ path: field = [], message, ...fault }) => {
    const origin = origins.find(([at]) => startsWith(field, at) || startsWith(at, field));
    if (!origin) return [];
    const inner = [...origin[1], ...field.slice(origin[0].length)];
    const path = valueAt(application.values, inner) === undefined ? origin[1] : inner;
    const subject = `${describeApplication(application)}: ${formatPath(path)} goes into a ${object.kind}`;
    return [{ ...fault, path, message: `${subject}, and ${message}` }];
  });
}

function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, index) => step === path[index]);
}
