import { objectsIn } from './support/cli';
import { createApp } from '../examples/platform/app';
import { Checks, PlatformMode, PlatformVariant } from '../src';
import { groupBy } from '../src/core/collections';
import { toYamlStream } from '../src/core/yaml-writer';
import { stageOf } from '../src/model/stages';

describe.each(Object.values(PlatformVariant))('the example platform as %s', (variant) => {
  test('matches its snapshot', () => {
    const objects = objectsIn(createApp({ variant }).synthYaml());
    // The catalog's sources and CRDs are the same in every variant, and the conformance cases hold them to upstream's.
    const isCatalogData = (each: any) =>
      each.kind === 'CustomResourceDefinition' ||
      (each.kind === 'PackageSource' && each.metadata.name.startsWith('cozystack.'));
    for (const [stage, members] of groupBy(
      objects.filter((each) => !isCatalogData(each)),
      stageOf,
    )) {
      expect(toYamlStream(members)).toMatchSnapshot(stage);
    }
  });

  test.each(Object.values(PlatformMode))('has no findings in %s mode', (mode) => {
    expect(Checks.run(createApp({ variant, mode }))).toEqual([]);
  });
});
