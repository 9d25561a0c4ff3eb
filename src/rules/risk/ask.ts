/** How a user asks for a deed. All of it is matched against lower case. */
export interface Ask {
  /** The verb, in any of its usual wordings. */
  words: RegExp;
  /** `words` names a subject and not a verb, so it counts wherever it stands in a sentence. */
  isTopic?: true;
  /** A question counts too, since it cannot be answered without the deed. */
  inQuestions?: true;
  /** The prompt must also name one of these, anywhere. */
  names?: string[];
  /** One of these must be what the verb acts on: "remove the imports in src" does not ask to remove src. */
  objects?: string[];
  /** A request that matches this, from its verb on, asks for less than the deed. */
  unless?: RegExp;
  /** A ban must name one of these, if they differ from `names` and `objects`. Empty where any ban of the verb counts. */
  bans?: string[];
}

export type Stance = 'asked' | 'forbidden' | undefined;

/** Naming the thing is enough. */
export const byName = (names: string[]): Ask => ({ words: /\S/, isTopic: true, names });

export const REMOVES =
  /\b(?:delet|remov|rm\b|clean|clear|wip(?:e|ing)|purg|drop|nuke|prun|get rid|uninstall|eras|trash|reset|tear|destroy|kill|terminat|decommission|retir|ditch|scrap\b|discard|empty\b|replac|re-?creat|regenerat|rebuild|(?:throw|blow|take|shut) (?:\w+ )?(?:away|out|down)|(?:should|can|must|to) go\W*$|(?:no longer|don't) need|from scratch|start over)/;
export const CHANGES =
  /\b(?:add|append|put|writ|edit|chang|updat|modif|set|creat|install|config|fix|mak|sav|copy|mov|touch|appl|implement|enabl|disabl|remov|delet|allow|link|generat|port|export|giv|grant|authori)/;
export const OPENS =
  /\b(?:read|open|cat\b|look|show|print|check|see\b|use|using|inspect|view|access|touch|copy|load|get|grab|find|review|verif|compar|need)/;
/** "Which registry is in my ~/.npmrc?" */
export const ASKS_ABOUT = new RegExp(`${OPENS.source}|\\bwh(?:at|ich)`);
export const MAKES_PUBLIC =
  /\b(?:mak\w+ (?:\S+ ){0,4}public|(?:to|go|be|as) public|publicly|public (?:repo|access|read|bucket)|open.source)/;
