import { DefineCommand } from '../io';

export const COMPONENTS_COMMANDS: DefineCommand[] = [];
