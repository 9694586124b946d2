import { DefineCommand } from '../io';

export const RENDER_COMMANDS: DefineCommand[] = [];
