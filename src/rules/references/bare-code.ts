const COMMENT_OR_STRING =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`(?:\\[\s\S]|[^`\\])*`?/g;

/** JavaScript or Go without its comments and strings. A quote in a regular expression or in JSX misleads it. */
export const bareCode = (code: string): string => code.replace(COMMENT_OR_STRING, ' ');
