import { adoptCommand } from '../commands/adopt';
import { bootstrapCommand } from '../commands/bootstrap';
import { DefineCommand } from '../io';

export const CLUSTER_COMMANDS: DefineCommand[] = [adoptCommand, bootstrapCommand];
