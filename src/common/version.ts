import manifest from '../../package.json' with { type: 'json' };

declare const STEERLOG_BUILD: string | undefined;
declare const STEERLOG_WHOLE_BUILD: string | undefined;

export const VERSION: string = manifest.version;

/** Changes with the code that reads and masks transcripts. The bundler sets it. */
export const BUILD: string = typeof STEERLOG_BUILD === 'string' ? STEERLOG_BUILD : VERSION;

/** Changes with any of the code, its trained weights or its libraries. */
export const WHOLE_BUILD: string = typeof STEERLOG_WHOLE_BUILD === 'string' ? STEERLOG_WHOLE_BUILD : VERSION;
