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
export function misreadValues(objects: readonly Manifest[], write: (value: unknown) => string): Finding[] {
  const misreads = (probe: object) => {
    const yaml = write(probe);
    const startsBlockWithTab = /^[^\n]*[|>][-+]?\n(?: *\n)* *\t/.test(yaml);
    return TRIPS_GO.test(yaml) || startsBlockWithTab || !sameJson(parseYaml(yaml, '').documents[0]?.value, probe);
  };
  const judge = (probeOf: (text: string) => object) => {
    const verdicts = new Map<string, boolean>();
    return (text: unknown) => {
      if (typeof text !== 'string' || ORDINARY.test(text)) return false;
      if (!verdicts.has(text)) verdicts.set(text, misreads(probeOf(text)));
      return verdicts.get(text);
    };
  };
  const [isBadKey, isBadValue] = [judge((key) => ({ [key]: 0 })), judge((value) => ({ key: value }))];
  const findings: Finding[] = [];
  for (const object of objects) {
    visit(object, (value, path) => {
      const badKey = isBadKey(path.at(-1));
      if (!badKey && !isBadValue(value)) return;
      findings.push({
        code: 'misread-value',
        object,
        path: [...path],
        message: `${describe(object)}: a plain cdk8s App writes ${badKey ? 'the key' : `${show(value, path)} at`} ${formatPath(path)} without quotes, so Kubernetes reads it as something other than this text`,
        next: 'Use StagedApp, which quotes it.',
      });
    });
  }
  return findings;
}
