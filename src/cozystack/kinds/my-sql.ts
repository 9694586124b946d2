import { KindDescription } from '../kind-description';

/** A kind of earlier releases, which manifests in Git may still name. */
export const description: KindDescription = {
  kind: 'MySQL',
  summary: 'The earlier name of `MariaDB`.',
  replacement: 'It was renamed to MariaDB.',
};
