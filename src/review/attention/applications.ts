import { newOpenings, valueConcerns } from './values';
import { Masker } from '../../core/secrets/masker';
import { Application } from '../../cozystack/applications';
import { Concern } from '../../cozystack/concern';
import { Hazard } from '../../cozystack/hazard';
import { concernsOfKind, openingsOf } from '../../cozystack/watched-applications';
import { valuesOf } from '../effective';
import { Item } from '../inventory';

/**
 * What needs attention in an application that comes or changes.
 * @param hazards its destructive changes, which are not reported a second time
 */
export function applicationConcerns(
  before: Item | undefined,
  after: Item & { readonly application: Application },
  hazards: readonly Hazard[],
  masker: Masker,
): Concern[] {
  const { kind } = after.application;
  const now = valuesOf(after);
  if (!before?.application) {
    // A new application weakens nothing by keeping its chart's defaults, but whatever it exposes is new.
    const defaults = valuesOf({ ...after, application: { ...after.application, values: {} } });
    const usual = openingsOf(kind, defaults).filter(([sort]) => sort !== 'exposure');
    return newOpenings(usual, openingsOf(kind, now));
  }
  const old = valuesOf(before);
  const destructive = hazards.flatMap(({ detail }) => (detail ? [detail] : []));
  return [
    // Another `host` is a change of address, and no further exposure.
    ...newOpenings(openingsOf(kind, old), openingsOf(kind, { ...now, host: old.host })),
    ...valueConcerns(
      { before: old, after: now, schema: after.kind?.schema, destructive },
      concernsOfKind(kind),
      masker,
    ),
  ];
}
