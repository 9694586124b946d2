import { adoptCommand } from '../commands/adopt';
import { DefineCommand } from '../io';

export const CLUSTER_COMMANDS: DefineCommand[] = [adoptCommand];
