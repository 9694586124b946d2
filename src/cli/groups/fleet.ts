import { DefineCommand } from '../io';

export const FLEET_COMMANDS: DefineCommand[] = [];
