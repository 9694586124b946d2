import { createApp } from '../examples/platform/app';
import { PlatformMode, PlatformVariant } from '../src';
import { assertNoFindings, snapshot } from '../src/testing';

const STAGES = 'migrations operator packages root sources tenant-lab tenant-root tenant-shop tenant-shop-staging';
const GUEST_STAGES = 'guest-shop--main guest-shop--main--postgres-orders-credentials ';

describe.each(Object.values(PlatformVariant))('the example platform as %s', (variant) => {
  test('matches its snapshot', () => {
    const stages = snapshot(createApp({ variant }));
    // A snapshot that nothing is compared with is obsolete to jest, and no failure.
    const guests = variant.startsWith('isp-full') ? GUEST_STAGES : '';
    expect(Object.keys(stages).sort().join(' ')).toBe(guests + STAGES);
    for (const [stage, yaml] of Object.entries(stages)) expect(yaml).toMatchSnapshot(stage);
  });

  test.each(Object.values(PlatformMode))('has no findings in %s mode', (mode) => {
    expect(() => assertNoFindings(createApp({ variant, mode }))).not.toThrow();
  });
});
