export const DIR_OPTION = ['--dir <path>', 'the project (default: the one that holds this folder)'] as const;
