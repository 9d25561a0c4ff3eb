import { clip } from '../secrets/clip.ts';

/** What is kept of an API's error. A stack or a response's body may follow the cause. */
export const keepError = (text: string | undefined): string => clip(text?.trim() || 'No cause was recorded.', 300);
