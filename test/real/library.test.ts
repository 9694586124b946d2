import { Chart, ApiObject } from 'cdk8s';
import ts from 'typescript';
import { useEmptyHome } from './support/chart-repository';
import { exampleSources, inputWith, libraryExample } from './support/library-example';
import * as library from '../../src';
import { cozy8s, printed } from '../support/cli';

const { Renderer, RenderStatus, ReportFormat, Review, StagedApp } = library;

useEmptyHome();

const sources = exampleSources();
const SOURCE = ['--source', `acme=${sources.acme}`];
const [red, blue, broken] = [{ colour: 'red' }, { colour: 'blue' }, {}].map(inputWith);

test("the manual's example reviews and renders", async () => {
  const { outputText } = ts.transpileModule(libraryExample('ts'), {
    compilerOptions: { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.CommonJS },
  });
  const [example, log]: [any, jest.Mock] = [{}, jest.fn()];
  new Function('exports', 'require', 'console', outputText)(example, () => library, { log });
  await example.main(red, blue, sources);
  expect(log.mock.calls).toEqual([
    ['acme/web', 'ConfigMap', 'settings'],
    ['acme/web', 'rendered', 1],
  ]);
});

test('a rendered review has the report of diff --render', async () => {
  const review = await Review.between(red, blue, { synth: true }).withRendering({ sources });
  const { stdout } = await cozy8s('diff', red, blue, '--synth', '--render', '--format', 'json', ...SOURCE);
  expect(review.report(ReportFormat.JSON)).toBe(stdout);
});

test('an app renders to what render prints for its manifests', async () => {
  const chart = new Chart(new StagedApp(), 'prod');
  for (const [index, object] of (await printed('synth', '--stdout', '-f', blue)).entries())
    if (object.kind !== 'CustomResourceDefinition') new ApiObject(chart, String(index), object);
  const rendering = await new Renderer({ sources }).render(chart);
  expect(rendering.toYaml()).toBe((await cozy8s('render', '--stdout', '-f', blue, ...SOURCE)).stdout);
  expect(rendering).toMatchObject({ hasErrors: false, releases: [{ objects: [{ data: { colour: '"blue"' } }] }] });
});

test('a release that fails is in the rendering, and stops a review', async () => {
  expect(await new Renderer({ sources }).render(broken)).toMatchObject({
    hasErrors: true,
    releases: [{ status: RenderStatus.FAILED, reason: expect.stringContaining('a colour is required') }],
  });
  await expect(Review.between(red, broken, { synth: true }).withRendering({ sources })).rejects.toThrow(
    'a colour is required',
  );
});
