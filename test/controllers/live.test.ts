import { drift } from './scenarios/drift';
import { failures, installation } from './scenarios/status';
import { TestFleet } from './support/fleet';

const fleet = new TestFleet('expanded');

installation(fleet);
drift(fleet);
// The releases that fail here stay broken, so this comes last.
failures(fleet);
