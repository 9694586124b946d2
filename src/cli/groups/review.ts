import { DefineCommand } from '../io';

export const REVIEW_COMMANDS: DefineCommand[] = [];
