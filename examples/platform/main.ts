/** The app behind `npx cdk8s synth`. `COZYSTACK_VARIANT` picks the variant, and `COZYSTACK_MODE` the mode. */
import { createApp } from './app';
import { PlatformMode, PlatformVariant } from '../../src';

const { COZYSTACK_VARIANT = PlatformVariant.ISP_FULL, COZYSTACK_MODE = PlatformMode.EXPANDED } = process.env;

createApp({ variant: COZYSTACK_VARIANT as PlatformVariant, mode: COZYSTACK_MODE as PlatformMode }).synth();
