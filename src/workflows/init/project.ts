import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { Chart } from 'cdk8s';
import { LIBRARY, LIBRARY_ROOT } from './library';
import { OUTPUT_FOLDER, SNAPSHOT_TEST, Starter, StarterOptions, SYNTH_FIRST } from './starter';
import { typescriptStarter } from './typescript-starter';
import { GITHUB_WORKFLOW } from './github-workflow';
import { GITLAB_PIPELINE } from './gitlab-pipeline';
import { starterInput, yamlStarter } from './yaml-starter';
import { StagedApp } from '../../constructs/staged-app';
import { synthesize } from '../../constructs/private/synthesis';
import { DiagnosticError } from '../../core/diagnostic';
import { lift } from '../../manifests/lift';
import { parseManifests } from '../../manifests/read';
import { snapshot } from '../snapshot';

/** For each CI service: the file that it runs, and what the README says about the review. */
const CI = {
  github: {
    files: { '.github/workflows/cozystack.yml': GITHUB_WORKFLOW },
    note: `A pull request gets its diff as a comment, and fails while it holds a destructive change. To accept one, put a line
\`Accept: ID\` in the description, with the identifier from the comment.`,
  },
  gitlab: {
    files: { '.gitlab-ci.yml': GITLAB_PIPELINE },
    note: `A merge request fails while it holds a destructive change. To accept one, put a line \`Accept: ID\` near the top of the
description, with the identifier from the diff, and run a new pipeline. To get the diff as a note, set the CI/CD variable
\`REVIEW_NOTE_TOKEN\` to a project access token with the role Reporter and the scope \`api\`.`,
  },
};

/** What a new project is made from. */
export interface ProjectOptions extends StarterOptions {
  readonly language: 'typescript' | 'yaml';
  readonly ci: keyof typeof CI;
  /** What its package.json says about this library. */
  readonly dependency: string;
}

/** The text files of a new project, by path. Throws where the options would give a cluster that the checks fault. */
export function projectFiles(options: ProjectOptions): Record<string, string> {
  const starter = options.language === 'yaml' ? yamlStarter(options) : typescriptStarter(options);
  const { dir, base } = path.posix.parse(starter.testFile);
  return {
    ...starter.files,
    [`${dir}/__snapshots__/${base}.snap`]: firstSnapshot(options),
    ...CI[options.ci].files,
    '.gitignore': 'node_modules/\n',
    'README.md': readme(starter, CI[options.ci].note),
    'package.json': packageJson(starter, options.dependency),
  };
}

/** The file that jest would write. Under CI it writes none, and fails the test. */
function firstSnapshot(options: StarterOptions): string {
  const app = new StagedApp();
  const { objects } = parseManifests(Object.values(starterInput(options)).join('---\n'), '');
  lift(new Chart(app, 'Cluster'), objects, { catalog: options.catalog, mode: options.mode });
  const { diagnostics } = synthesize(app);
  // No file exists yet for a line to point into.
  if (diagnostics.length > 0)
    throw new DiagnosticError(diagnostics.map(({ code, message, next }) => ({ code, message, next })));
  const stages = snapshot(app);
  const entries = Object.keys(stages)
    .sort()
    .map((stage) => `  "${stage}": "${stages[stage]}",\n`);
  const literal = `\n{\n${entries.join('')}}\n`.replace(/`|\\|\$\{/g, '\\$&');
  return `// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[\`${SNAPSHOT_TEST} 1\`] = \`${literal}\`;\n`;
}

/** Tools get the versions that this library is tested with. */
function packageJson({ scripts, beforeTests, devDependencies, jest }: Starter, dependency: string): string {
  const ours = JSON.parse(readFileSync(path.join(LIBRARY_ROOT, 'package.json'), 'utf8'));
  const content = {
    private: true,
    scripts: {
      ...scripts,
      diff: `${SYNTH_FIRST} && cozy8s diff ${OUTPUT_FOLDER}`,
      test: [...beforeTests, 'jest --ci'].join(' && '),
      'test:update': [...beforeTests, 'jest --ci=false --updateSnapshot'].join(' && '),
    },
    dependencies: Object.fromEntries(Object.entries({ ...ours.peerDependencies, [LIBRARY]: dependency }).sort()),
    devDependencies: Object.fromEntries(devDependencies.map((name) => [name, ours.devDependencies[name]])),
    jest,
  };
  return `${JSON.stringify(content, undefined, 2)}\n`;
}

function readme({ source, settingsNote }: Starter, reviewNote: string): string {
  return `# A Cozystack cluster

\`${source}\` describes the cluster. \`${OUTPUT_FOLDER}/\` is synthesized from it and committed, and Flux applies it.
${settingsNote}

\`\`\`sh
npm install
npm run synth                # write ${OUTPUT_FOLDER}/
npm run check                # run the rules
npm run diff -- --base main  # synthesize, and show what the change does to the cluster
npm test                     # compare with the snapshot; npm run test:update renews it
\`\`\`

${reviewNote}
`;
}
