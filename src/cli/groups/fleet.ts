import { syncCommand } from '../commands/sync';
import { DefineCommand } from '../io';

export const FLEET_COMMANDS: DefineCommand[] = [syncCommand];
