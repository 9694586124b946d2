import { createInterface } from 'node:readline';
import { Io } from './io';

/** Asks whether to go on. No answer is a no. */
export async function agrees({ stdin, stderr }: Io): Promise<boolean> {
  if (!stdin) return false;
  stderr.write('Go on? [y/N] ');
  const lines = createInterface({ input: stdin });
  const { value: answer = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!stdin.isTTY || answer === '') stderr.write('\n');
  return /^y(?:es)?$/i.test(answer.trim());
}
