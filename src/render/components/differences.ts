import { ComponentPlan } from './plan';
import { Fault } from '../../core/diagnostic';

/** The fault of a second run that renders more than the first. Any other difference shows in an object of the first. */
export function addedObjects(first: ComponentPlan, second: ComponentPlan): Fault[] {
  const [before, after] = [first, second].map(({ steps }) => steps.flatMap((step) => step.objects).length);
  if (after <= before) return [];
  const message = `the number of the chart's objects changes from one run to the next, from ${before} to ${after}`;
  return [
    {
      code: 'unstable-output',
      message,
      next: 'Set the chart value that decides the number, or name the objects under exclude.',
    },
  ];
}
