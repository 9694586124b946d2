import { KindDescription } from '../kind-description';

/** A kind of earlier releases, which manifests in Git may still name. */
export const description: KindDescription = {
  kind: 'VirtualMachine',
  summary: 'A virtual machine together with its disk.',
  replacement: 'It was replaced by a VMDisk and a VMInstance.',
};
