export const EXIT = { error: 1, usage: 2, nothingToTrace: 3, gateRefused: 4 } as const;

/** A failure that the user can mend. Its message names the cause and the next step, and never quotes a transcript. */
export class SteerlogError extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number = EXIT.error) {
    super(message);
    this.name = 'SteerlogError';
    this.exitCode = exitCode;
  }
}

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist. Check the path',
  EACCES: 'permission is denied. Check its owner and mode',
  EPERM: 'permission is denied. Check its owner and mode',
  EROFS: 'the file system is read-only. Choose another folder',
  ENOSPC: 'the disk is full. Free some space and run again',
  EDQUOT: 'the disk quota is used up. Free some space and run again',
  EFBIG: 'the file is larger than the system allows. Raise the limit and run again',
  EISDIR: 'it is a folder. Name a file',
  ENOTDIR: 'a part of its path is not a folder. Check the path',
  EEXIST: 'a file is in the way. Move it or choose another place',
};

export function fileError(doing: 'read' | 'write' | 'use', path: string, error: unknown): SteerlogError {
  if (error instanceof SteerlogError) return error;
  return new SteerlogError(`Cannot ${doing} ${path}: ${CAUSES[errorCode(error) ?? ''] ?? (error as Error).message}.`);
}

/** The error as the user should see it, if it is one that they can mend. */
export function explained(error: unknown): SteerlogError | undefined {
  if (error instanceof SteerlogError) return error;
  const { code = '', path } = error as NodeJS.ErrnoException;
  return path !== undefined && code in CAUSES ? fileError('use', path, error) : undefined;
}
