import * as path from 'node:path';
import { runProgram, RunOptions } from '../../../src/tools/process';
import { ROOT } from '../../support/files';

/** The reference material that lies beside the project. */
export const SHARED = path.join(ROOT, '../shared');

/** Upstream's data files of the default release. */
export const UPSTREAM = path.join(SHARED, 'cozystack/v1.6.2');

/** What a program prints. It must succeed. */
export async function output(program: string, args: readonly string[], options?: RunOptions): Promise<string> {
  const { ok, stdout, stderr } = await runProgram(program, args, options);
  if (!ok) throw new Error(`${program} ${args.join(' ')} failed:\n${stderr}${stdout}`);
  return stdout.toString();
}
