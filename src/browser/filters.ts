import { countBy, unique } from '../common/collections.ts';
import { dayAndMonth } from '../common/format.ts';
import { SEVERITIES } from '../common/severity.ts';
import { excerpt, formatCount } from '../common/text.ts';
import { concernsAt, data, localTime, sessionOf, turnAt } from './data.ts';
import { h } from './dom.ts';
import { glyph, kindOf, LOOK_NAMES, type Look, lookOf } from './glyphs.ts';
import { setSought } from './highlight.ts';

const LOOKS: Look[] = ['correction', 'scope-change', 'abandoned', 'question', 'checkpoint', 'rejection', 'direction'];
const LABELS = [...SEVERITIES.toReversed(), 'made up'];

const wordsIn = (text: string): string[] => text.toLowerCase().split(/\s+/).filter(Boolean);

const haystacks: string[] = [];

/** What a search looks through: the prompt, its id, its actions and its findings. */
function haystackOf(index: number): string {
  const { id, text, actions = [] } = turnAt(index);
  haystacks[index] ??= [
    id,
    text,
    ...actions.map(([tool, subject]) => `${data.words[tool]} ${subject}`),
    ...concernsAt(index).map((concern) => `${concern.id} ${concern.text}`),
  ]
    .join('\n')
    .toLowerCase();
  return haystacks[index];
}

/** An abandoned correction is found under both names. */
function looksOf(index: number): Look[] {
  const turn = turnAt(index);
  return unique([kindOf(turn), lookOf(turn)]);
}

export interface Filters {
  element: HTMLElement;
  search: HTMLInputElement;
  /** The turns that pass. */
  apply(): number[];
  clear(): void;
}

export function makeFilters(changed: () => void): Filters {
  const everyTurn = data.turns.map((_, index) => index);
  const menu = (name: string, all: string, options: string[][]): HTMLSelectElement =>
    h(
      'select',
      { 'aria-label': name, change: changed },
      [['', all], ...options].map(([value, text = value]) => h('option', { value }, text)),
    );
  const search = h('input', {
    type: 'search',
    placeholder: 'Search prompts, commands and files  ( / )',
    'aria-label': 'Search',
    input: changed,
  });
  const agents = unique(data.sessions.map((each) => each.agent));
  const agent = menu(
    'Agent',
    'All agents',
    agents.map((name) => [name]),
  );
  agent.hidden = agents.length < 2;
  const session = menu(
    'Session',
    'All sessions',
    data.sessions.flatMap(({ time, title, prompts }, index) => {
      const started = time === undefined ? '' : `${dayAndMonth(localTime(time))} · `;
      return prompts > 0 ? [[String(index), started + excerpt(title, 50)]] : [];
    }),
  );
  const found = LABELS.filter((name) => data.concerns.some(({ label }) => label === name));
  const severity = menu('Severity', 'Any severity', [['any', 'Has a finding'], ...found.map((name) => [name])]);
  severity.hidden = found.length === 0;

  const counts = countBy(everyTurn.flatMap(looksOf), String);
  const chips = LOOKS.filter((look) => counts[look]).map((look) => {
    const toggle = (): void => {
      chip.ariaPressed = String(chip.ariaPressed !== 'true');
      changed();
    };
    const count = h('span.count', {}, formatCount(counts[look] ?? 0));
    const chip = h(
      'button.chip',
      { value: look, 'aria-pressed': false, click: toggle },
      glyph(look),
      LOOK_NAMES[look],
      count,
    );
    return chip;
  });

  return {
    search,
    element: h(
      'div.filters',
      { role: 'search' },
      h('div.fields', {}, search, agent, session, severity),
      h('div.chips', { role: 'group', 'aria-label': 'Kind' }, chips),
    ),
    apply() {
      const words = wordsIn(search.value);
      setSought(words);
      const looks = chips.filter(({ ariaPressed }) => ariaPressed === 'true').map(({ value }) => value);
      const [byAgent, bySession, bySeverity] = [agent.value, session.value, severity.value];
      return everyTurn.filter(
        (index) =>
          (looks.length === 0 || looksOf(index).some((look) => looks.includes(look))) &&
          (!byAgent || sessionOf(turnAt(index)).agent === byAgent) &&
          (!bySession || turnAt(index).session === Number(bySession)) &&
          (!bySeverity || concernsAt(index).some(({ label }) => bySeverity === 'any' || label === bySeverity)) &&
          words.every((word) => haystackOf(index).includes(word)),
      );
    },
    clear() {
      for (const field of [search, agent, session, severity]) field.value = '';
      for (const chip of chips) chip.ariaPressed = 'false';
    },
  };
}
