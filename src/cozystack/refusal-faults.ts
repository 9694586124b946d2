import { ApplicationIdentity, describeApplication } from './applications';
import { Refusal } from './kind-description';
import { Fault } from '../core/diagnostic';

/** Refusals as faults of the application's values. `usualCode` is for those that name no code. */
export function faultsOfRefusals(
  application: ApplicationIdentity,
  refusals: Iterable<Refusal>,
  usualCode: Fault['code'] = 'refused-by-chart',
): Fault[] {
  return Array.from(refusals, ([path, problem, next, code = usualCode]) => {
    return { code, path, message: `${describeApplication(application)} ${problem}`, next };
  });
}
