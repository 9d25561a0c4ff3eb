/** The client answers at once for such a command, so its output tells nothing of how it ended. */
export const runsInBackground = (output = ''): boolean => output.includes('running in background');
