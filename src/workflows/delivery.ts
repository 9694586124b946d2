import { UsageError } from './usage-error';
import { deliveryFaults } from '../model/rules/delivery';
import { Delivery } from '../model/stage-files';

/** Where Flux finds an output folder. */
export interface DeliveryOptions {
  /** The Flux source, as the Flux command line writes one: `[kind/]name[.namespace]`. */
  readonly fluxSource?: string;
  readonly fluxPath?: string;
  readonly decryptionSecret?: string;
}

/** The delivery that the options describe, if they name a source. */
export function deliveryOf({ fluxSource, fluxPath, decryptionSecret }: DeliveryOptions): Delivery | undefined {
  if (decryptionSecret !== undefined && fluxSource === undefined)
    throw new UsageError('--decryption-secret needs --flux-source');
  if (fluxSource === undefined && fluxPath === undefined) return undefined;
  if (fluxSource === undefined || fluxPath === undefined)
    throw new UsageError('--flux-source and --flux-path must be given together');
  const [, kind = 'GitRepository', name, namespace] = /^(?:([^/]*)\/)?(.*?)(?:\.([^.]*))?$/s.exec(fluxSource) ?? [];
  const delivery = { source: { kind, name, namespace }, path: fluxPath, decryptionSecret };
  const [fault] = deliveryFaults(delivery);
  if (fault) throw new UsageError(`${fault.message}. ${fault.next}`);
  return delivery;
}
