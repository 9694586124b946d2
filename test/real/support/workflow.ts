import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { parseYamlValues } from '../../../src/core/yaml-reader';
import { runProgram } from '../../../src/tools/process';
import { readTree, tempFolder } from '../../support/files';

/** The steps of a new project's workflow, in order. */
export function stepsOf(project: string): { name?: string; run: string }[] {
  const text = readFileSync(path.join(project, '.github/workflows/cozystack.yml'), 'utf8');
  const [{ jobs }] = parseYamlValues(text, 'workflow') as any[];
  return Object.values<any>(jobs).flatMap((job) => job.steps);
}

/** Runs a step of that workflow, as a runner does. */
export async function runStep(project: string, name: string, variables: Record<string, string> = {}) {
  const { run } = stepsOf(project).find((each) => each.name === name)!;
  const temp = tempFolder({ summary: '', output: '' });
  const runner = { RUNNER_TEMP: temp, GITHUB_STEP_SUMMARY: `${temp}/summary`, GITHUB_OUTPUT: `${temp}/output` };
  const result = await runProgram('bash', ['-e', '-c', run], { cwd: project, env: { ...runner, ...variables } });
  const { summary, output } = readTree(temp);
  return { status: result.status, log: result.stdout + result.stderr, summary, output };
}
