import { Hazard, RISK_KINDS } from '../../cozystack/hazard';
import { compareText, groupBy } from '../../core/collections';
import { describe } from '../../core/manifest';
import { shortHash } from '../../core/names';
import { Masker } from '../../core/secrets/masker';
import { ReviewOptions, Risk } from '../types';

/** Gives each hazard its identifier, and sorts them: what is not accepted first, and then the worst. */
export function asRisks(hazards: readonly Hazard[], masker: Masker, options: ReviewOptions): Map<Hazard, Risk> {
  const accepted = new Set(options.accept);
  const idOfHazard = (hazard: Hazard) => identifier(hazard, masker, options.cluster);
  const risks = [...groupBy(hazards, idOfHazard)].flatMap(([shared, sharers]) =>
    sharers.map((hazard): [Hazard, Risk] => {
      // Accepting one must never accept another, such as an object of the same name in another API group.
      const apart = `${hazard.subject?.apiVersion} ${masker.name(hazard.message)}`;
      const id = sharers.length > 1 ? `${shared}+${shortHash(apart)}` : shared;
      const subject = hazard.subject ? describe(hazard.subject) : 'The platform';
      return [
        hazard,
        { id, kind: hazard.kind, subject, message: masker.name(hazard.message), accepted: accepted.has(id) },
      ];
    }),
  );
  return new Map(
    risks.sort(
      ([, a], [, b]) =>
        Number(a.accepted) - Number(b.accepted) ||
        RISK_KINDS.indexOf(a.kind) - RISK_KINDS.indexOf(b.kind) ||
        compareText(a.id, b.id),
    ),
  );
}

/** `drop:Postgres/tenant-shop/orders:databases.audit`, after `prod:` in a fleet. */
function identifier({ kind, subject, detail = [] }: Hazard, masker: Masker, cluster?: string): string {
  const names = subject ? [subject.kind, subject.metadata.namespace, subject.metadata.name] : ['platform'];
  const parts = [cluster, kind, names.filter(Boolean).join('/'), detail.map((step) => masker.name(step)).join('.')];
  const text = parts.filter(Boolean).join(':');
  const safe = text.replace(/[^\w./:-]|^-/g, '_');
  return safe === text ? text : `${safe}+${shortHash(text)}`;
}
