import { components } from './scenarios/components';
import { bootstrapWithFlux, bootstrapWithoutRepository, commitPlatform } from './scenarios/installation';
import { objectKinds } from './scenarios/object-kinds';
import { predictions } from './scenarios/predictions';
import { verdicts } from './scenarios/verdicts';
import { TestFleet } from './support/fleet';

const fleet = new TestFleet('managed');
beforeAll(() => commitPlatform(fleet));

// kubectl installs the new cluster, and Flux then takes it over. The expanded mode's suite has the other order.
bootstrapWithoutRepository(fleet);
bootstrapWithFlux(fleet);
predictions(fleet);
verdicts(fleet);
components(fleet);
objectKinds(fleet);
