import { randomUUID } from 'node:crypto';
import * as path from 'node:path';
import { ConstructsOutcome } from './definition';
import { DiagnosticError } from '../core/diagnostic';
import { JsonMap } from '../core/json';
import { readText } from '../core/text-file';
import { runProgramSync } from '../tools/process';
import { findTsNode, TS_NODE_OPTIONS } from '../tools/ts-node';

/**
 * Set for a program that the command line runs. `Fleet.synth()` then prints the fleet, on a line that begins with
 * the variable's value, and writes no file: constructs may hold credentials.
 */
export const FLEET_MARKER_VARIABLE = 'COZY8S_FLEET_MARKER';

/** A fleet as a program hands it over. */
export interface ProgramOutput {
  /** As a fleet file would have it. */
  readonly document: JsonMap;
  readonly clusters: Readonly<Record<string, ProgramCluster>>;
}

/** What a program knows about a cluster beside its settings. */
export interface ProgramCluster extends ConstructsOutcome {
  /** By the index of the object among the cluster's own inputs. */
  readonly constructPaths: Readonly<Record<string, string>>;
}

/** Runs a program in its folder, and takes the fleet that it synthesizes. */
export function runFleetProgram(file: string): ProgramOutput {
  // For its message where the file is missing.
  readText(file);
  const program = path.resolve(file);
  const marker = `${randomUUID()} `;
  // A checkout of another revision has no packages of its own.
  const packages = [path.resolve('node_modules'), process.env.NODE_PATH ?? []].flat().join(path.delimiter);
  const { ok, stdout, stderr } = runProgramSync(process.execPath, [...loaderFor(file), program], {
    cwd: path.dirname(program),
    env: {
      [FLEET_MARKER_VARIABLE]: marker,
      NODE_PATH: packages,
      TS_NODE_COMPILER_OPTIONS: JSON.stringify(TS_NODE_OPTIONS),
    },
  });
  if (!ok) throw failure(file, `the program failed: ${reasonIn(stderr)}`, 'Correct the program.');
  const fleets = stdout
    .toString()
    .split('\n')
    .filter((line) => line.startsWith(marker));
  if (fleets.length === 1) return JSON.parse(fleets[0].slice(marker.length));
  throw failure(file, `the program synthesized ${fleets.length} fleets`, 'Call synth() once, on one Fleet.');
}

function loaderFor(file: string): string[] {
  if (!file.endsWith('.ts')) return [];
  const loader = findTsNode(file, 'ts-node/register/transpile-only');
  if (loader) return ['--require', loader];
  throw failure(
    file,
    'ts-node is needed to run this TypeScript program, and is not installed in its project',
    'Run npm install --save-dev ts-node typescript there, or name the compiled .js file.',
  );
}

/** The message of an uncaught error, without the line of source that Node prints above it and the stack below. */
function reasonIn(stderr: string): string {
  const message = stderr.replace(/^[^]*?^\s*\^+\s*$/m, '').split(/^\s+at |^Node\.js v/m)[0];
  return message.trim().replace(/\s*\n\s*/g, ' ') || 'it printed no error';
}

function failure(file: string, message: string, next: string): DiagnosticError {
  return new DiagnosticError({ code: 'fleet-program-failed', file, message, next });
}
