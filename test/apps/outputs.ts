import { EnvValue } from 'cdk8s-plus-28';
import { Application, apps } from '../../src';
import { valueAt } from '../../src/core/json';

/** An output as text: `secret NAME`, `secret NAME KEY`, or the value itself. */
function plain(output: any): string | number {
  if (output instanceof EnvValue)
    return `secret ${output.valueFrom.secretKeyRef.name} ${output.valueFrom.secretKeyRef.key}`;
  if (output instanceof apps.Subnet) return output.subnetId;
  return output.resourceType === 'secrets' ? `secret ${output.name}` : output;
}

/** The values that an application is emitted with, in either form. */
export function valuesOf(application: Application): any {
  const { spec } = application.apiObject.toJson();
  return application.apiObject.kind === 'HelmRelease' ? spec.values : spec;
}

/** Every output of an application, found by reflection so that a new one cannot escape the tests. */
export function outputsOf(application: Application): Record<string, string | number> {
  const values = valuesOf(application);
  const members = Object.keys(application).filter((key) => /port$/i.test(key));
  for (let at = Object.getPrototypeOf(application); at !== Application.prototype; at = Object.getPrototypeOf(at))
    members.push(...Object.getOwnPropertyNames(at));
  const entries = members.flatMap((key) => {
    const member = (application as any)[key];
    if (typeof member !== 'function') return [[key, plain(member)]];
    if (key === 'subnet') return [[key, plain(member.call(application, valueAt(values, ['subnets', 0, 'name'])))]];
    return /^[a-z]\w*Of$/.test(key) ? [[key, plain(member.call(application, Object.keys(values.users)[0]))]] : [];
  });
  return Object.fromEntries(entries);
}
