import { findingsIn } from './cli';

/** An input with one fault: the code that it earns, words of the message or the next step, and any flags. */
export type RuleCase = [about: string, objects: object[], code: string, words: string, flags?: string[]];

/** The case gives its finding, with a line, and no error with another code. */
export async function expectFinding(...[, objects, code, words, flags = []]: RuleCase): Promise<void> {
  const findings = await findingsIn(objects, ...flags);
  const matching = findings.filter((each) => each.code === code);
  expect(matching.map((each) => `${each.message} ${each.next}`).join('\n')).toContain(words);
  expect(matching[0].line).toBeGreaterThan(0);
  expect(findings.filter((each) => each.severity === 'error' && each.code !== code)).toEqual([]);
}
