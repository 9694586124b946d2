import * as path from 'node:path';

/** ts-node's own defaults are refused by TypeScript 5, which would fail a file that has no tsconfig.json. */
export const TS_NODE_OPTIONS = { module: 'node16', moduleResolution: 'node16' };

/** The path of one of ts-node's modules, if it is installed beside a user's file or in the working directory. */
export function findTsNode(file: string, module: string): string | undefined {
  try {
    return require.resolve(module, { paths: [path.resolve(path.dirname(file)), process.cwd()] });
  } catch {
    return undefined;
  }
}
