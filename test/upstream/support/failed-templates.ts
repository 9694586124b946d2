import * as fs from 'node:fs';
import * as path from 'node:path';
import { CHECKOUT } from './checkout';
import { Release } from './guards';
import { JsonMap, nest } from '../../../src/core/json';
import { overlay } from '../../../src/core/merge';
import { objectsIn } from '../../support/cli';

/** One of upstream's helm-unittest tests that expects a template to fail. */
export interface FailedTemplateTest {
  /** The suite's file and the test's title, as they are in the checkout. */
  readonly title: string;
  readonly release: Release;
  /** The values that the whole suite has, without the test's own. */
  readonly suiteValues: JsonMap;
  /** Whether the test gives Helm live objects, or makes it an upgrade. */
  readonly needsCluster: boolean;
}

/** The tests in a chart's `tests` folder that assert `failedTemplate`. */
export function failedTemplateTests(chart: string): FailedTemplateTest[] {
  const folder = path.join(CHECKOUT, 'packages', chart, 'tests');
  const documentsOf = (file: string) => objectsIn(fs.readFileSync(path.join(folder, file), 'utf8'));
  const valuesOf = ({ values = [], set = {} }: { values?: string[]; set?: JsonMap }) =>
    overlay(...values.flatMap(documentsOf), ...Object.entries(set).map(([key, value]) => nest(key.split('.'), value)));
  const files = fs.existsSync(folder) ? fs.readdirSync(folder).filter((file) => file.endsWith('_test.yaml')) : [];
  return files
    .filter((file) => fs.readFileSync(path.join(folder, file), 'utf8').includes('failedTemplate'))
    .flatMap((file) => documentsOf(file).map((suite) => ({ file, suite })))
    .flatMap(({ file, suite }) =>
      suite.tests.flatMap((test: any): FailedTemplateTest[] =>
        test.asserts
          .filter((assertion: object) => 'failedTemplate' in assertion)
          .map((assertion: any) => {
            const { name = 'demo', namespace = 'tenant-test', upgrade } = { ...suite.release, ...test.release };
            const { apiVersions } = { ...suite.capabilities, ...test.capabilities };
            const release = {
              chart,
              name,
              namespace,
              values: overlay(valuesOf(suite), valuesOf(test)),
              only: [assertion.template ?? test.template ?? test.templates ?? suite.templates ?? []].flat(),
              flags: (apiVersions ?? []).flatMap((each: string) => ['--api-versions', each]),
            };
            const needsCluster = Boolean(upgrade || test.kubernetesProvider || suite.kubernetesProvider);
            return { title: `${chart}/tests/${file}: ${test.it}`, release, suiteValues: valuesOf(suite), needsCluster };
          }),
      ),
    );
}
