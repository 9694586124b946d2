import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { SHARED } from './support/programs';
import { nest } from '../../src/core/json';
import { overlay } from '../../src/core/merge';
import { VALUES_PATH } from '../../src/cozystack/platform/settings';
import { adopted, synthesizedAgain } from '../adopt/support';
import { objectsIn } from '../support/cli';
import { find, namesOf } from '../support/objects';

/** The cases of a folder whose objects were recorded from upstream's own programs. */
function recordings(folder: string, oracle: RegExp, holds: (object: any) => boolean): [string, any][] {
  const root = path.join(SHARED, 'conformance/cases', folder);
  const cases = readdirSync(root).map((file): [string, any] => [
    file,
    objectsIn(readFileSync(path.join(root, file), 'utf8'))[0],
  ]);
  return cases.filter(([, each]) => oracle.test(each.oracle) && each.expect?.some(holds));
}

const isOperator = (object: any) => object.kind === 'Deployment';

test.each(recordings('platform', /^chart/, (object) => object.kind === 'Package' || isOperator(object)))(
  "of what the charts render in %s, nothing is taken for a user's change",
  async (_, { input, expect: rendered }) => {
    // isp-hosted was recorded with its system bundle switched on.
    const systemOn = nest([...VALUES_PATH, 'bundles', 'system', 'enabled'], true);
    const applied = input.map((each: any) => (each.spec.variant === 'isp-hosted' ? overlay(each, systemOn) : each));
    const result = await adopted([...applied, ...rendered]);
    // The recordings hold our repair for backups without IaaS, which the chart does not render.
    const packages = namesOf(result.objects, 'Package').filter((name) => name !== 'cozystack.bucket-application');
    expect(packages).toEqual(['cozystack.cozystack-platform']);
    const operators = (await synthesizedAgain(result)).filter(() => rendered.some(isOperator)).filter(isOperator);
    expect(operators.map(({ spec }) => spec)).toEqual(rendered.filter(isOperator).map(({ spec }: any) => spec));
  },
);

test.each(recordings('apps', /^api/, (object) => object.kind === 'HelmRelease'))(
  "the releases that Cozystack's API wrote in %s become the applications that it was given",
  async (_, { input, expect: written }) => {
    const { objects, stderr } = await adopted(written);
    expect(stderr).not.toMatch(/adopted-as-found|adoption-changes/);
    expect(objects).toHaveLength(written.length);
    for (const object of objects) {
      const { kind, metadata } = object;
      expect(object).toEqual({ spec: {}, ...find(input, kind, metadata.name, metadata.namespace) });
    }
  },
);
