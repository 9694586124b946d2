import { components } from './scenarios/components';
import { bootstrapWithFlux, bootstrapWithoutRepository, commitPlatform } from './scenarios/installation';
import { objectKinds } from './scenarios/object-kinds';
import { predictions } from './scenarios/predictions';
import { verdicts } from './scenarios/verdicts';
import { TestFleet } from './support/fleet';

const fleet = new TestFleet('expanded');
beforeAll(() => commitPlatform(fleet));

// Flux installs the new cluster. The managed mode's suite takes the two ways in the other order.
bootstrapWithFlux(fleet);
predictions(fleet);
// By now Flux owns the deletion guard's match rules, with the defaults that the API server added to them.
bootstrapWithoutRepository(fleet);
verdicts(fleet);
components(fleet);
objectKinds(fleet);
