import { parseYamlValues } from '../../../src/core/yaml-reader';
import { runProgram } from '../../../src/tools/process';
import { GITLAB_PIPELINE } from '../../../src/workflows/init/gitlab-pipeline';

const [JOBS] = parseYamlValues(GITLAB_PIPELINE, 'pipeline') as any[];

/** The commands of a job in a new project's GitLab pipeline, as one script. */
export function scriptOf(job: string, parts = ['script']): string {
  return parts.flatMap((part) => JOBS[job][part] ?? []).join('\n');
}

/** Runs a job's script in one shell, as a runner does. What the job installs before it is left out. */
export function runJob(cwd: string, job: string, variables: Record<string, string>) {
  return runProgram('bash', ['-eo', 'pipefail', '-c', scriptOf(job)], {
    cwd,
    env: { ...JOBS[job].variables, ...variables },
  });
}
