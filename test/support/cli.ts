import * as path from 'node:path';
import { ROOT, tempFile } from './files';
import { run } from '../../src/cli/program';
import { parseYamlValues } from '../../src/core/yaml-reader';
import { toYamlStream } from '../../src/core/yaml-writer';

/** The compiled command line, for tests that need a process of its own. */
export const CLI = path.join(ROOT, 'lib/cli/main.js');

export interface CliResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a command line in this process. */
export async function cozy8s(...args: string[]): Promise<CliResult> {
  const result = { stdout: '', stderr: '' };
  const exitCode = await run(args, {
    stdout: { write: (text) => (result.stdout += text) },
    stderr: { write: (text) => (result.stderr += text) },
  });
  return { exitCode, ...result };
}

/** A file that holds these objects. */
export function inputFile(...objects: object[]): string {
  return tempFile(toYamlStream(objects));
}

/** The objects in a YAML stream. */
export function objectsIn(text: string): any[] {
  return parseYamlValues(text, 'output');
}

/** The objects that a command prints. It must succeed. */
export async function printed(...args: string[]): Promise<any[]> {
  const { exitCode, stdout, stderr } = await cozy8s(...args);
  if (exitCode !== 0) throw new Error(`exit ${exitCode}: ${stderr}`);
  return objectsIn(stdout);
}

/** What `check` finds in these objects. */
export async function findingsIn(objects: object[], ...flags: string[]): Promise<any[]> {
  return JSON.parse((await cozy8s('check', '--format', 'json', '-f', inputFile(...objects), ...flags)).stdout).findings;
}
