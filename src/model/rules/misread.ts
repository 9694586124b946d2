import { Finding } from '../../core/diagnostic';
import { formatPath, sameJson, visit } from '../../core/json';
import { describe, Manifest } from '../../core/manifest';
import { show } from '../../core/sensitive';
import { parseYaml } from '../../core/yaml-reader';

const ORDINARY = /^[A-Za-z][\w./:@= -]{5,}$/;
// Go takes these for line breaks, or refuses them, where our own parser lets them pass.
const TRIPS_GO = /[\x7f-\x9f\u2028\u2029\ufffe\uffff]/;

/**
 * The keys and values that Kubernetes would read differently from what was meant.
 * @param write the writer in question, which gives the YAML of a value
 */
export function misreadValues(object: Manifest, write: (value: unknown) => string): Finding[] {
  const isMisread = (text: string, probe: object) => {
    if (ORDINARY.test(text)) return false;
    const yaml = write(probe);
    const startsBlockWithTab = /^[^\n]*[|>][-+]?\n(?: *\n)* *\t/.test(yaml);
    return TRIPS_GO.test(yaml) || startsBlockWithTab || !sameJson(parseYaml(yaml, '').documents[0]?.value, probe);
  };
  const findings: Finding[] = [];
  visit(object, (value, path) => {
    const key = path.at(-1);
    const badKey = typeof key === 'string' && isMisread(key, { [key]: 0 });
    if (!badKey && !(typeof value === 'string' && isMisread(value, { key: value }))) return;
    findings.push({
      code: 'misread-value',
      object,
      path: [...path],
      message: `${describe(object)}: a plain cdk8s App writes ${badKey ? 'the key' : `${show(value, path)} at`} ${formatPath(path)} so that Kubernetes reads something else`,
      next: 'Use StagedApp, which quotes it.',
    });
  });
  return findings;
}
