import { DefineCommand } from '../io';

export const CATALOGS_COMMANDS: DefineCommand[] = [];
