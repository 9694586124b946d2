import { createApp } from '../examples/platform/app';
import { PlatformMode, PlatformVariant } from '../src';
import { assertNoFindings, snapshot } from '../src/testing';

describe.each(Object.values(PlatformVariant))('the example platform as %s', (variant) => {
  test('matches its snapshot', () => {
    for (const [stage, yaml] of Object.entries(snapshot(createApp({ variant })))) expect(yaml).toMatchSnapshot(stage);
  });

  test.each(Object.values(PlatformMode))('has no findings in %s mode', (mode) => {
    expect(() => assertNoFindings(createApp({ variant, mode }))).not.toThrow();
  });
});
