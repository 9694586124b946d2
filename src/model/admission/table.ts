import { Objection } from './verdict';
import { Manifest } from '../../core/manifest';
import { refusals } from '../../object-kinds';

/** What the table of object kinds refuses in an object. */
export function tableObjections(object: Manifest): Objection[] {
  return refusals(object).map((refusal) => ({
    ...refusal,
    problem: refusal.problem.replace(/^(?:The|A) /, (article) => article.toLowerCase()).replace(/\.$/, ''),
  }));
}
