/** Writes the example's stages to `dist/components`. It needs `helm` on the PATH. */
import { createApp } from './app';

createApp('dist/components').synth();
