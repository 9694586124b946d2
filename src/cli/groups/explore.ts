import { DefineCommand } from '../io';

export const EXPLORE_COMMANDS: DefineCommand[] = [];
