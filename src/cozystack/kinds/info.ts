import { KindDescription } from '../kind-description';

/** Mirrors packages/extra/info. */
export const description: KindDescription = {
  kind: 'Info',
  summary: "A tenant's access details. Every tenant has one, named `info`, and it has no settings.",
};
