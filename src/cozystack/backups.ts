import { ObjectType } from '../core/manifest';

const BACKUPS = 'backups.cozystack.io/v1alpha1';

/** The kind that backs an application up on a schedule. */
export const BACKUP_PLAN: ObjectType = { apiVersion: BACKUPS, kind: 'Plan' };

/** The kind that says how each kind of application is backed up. */
export const BACKUP_CLASS: ObjectType = { apiVersion: BACKUPS, kind: 'BackupClass' };

/** The BackupClass that the platform ships. */
export const DEFAULT_BACKUP_CLASS = 'cozy-default';
