import { unique } from '../common/collections.ts';
import { day, duration, price, roughCount } from '../common/format.ts';
import { formatCount, plural } from '../common/text.ts';
import type { PageAction, PageTurn } from '../model/page.ts';
import { chainSteps } from './chains.ts';
import { breachedAt, chainsAt, concernsAt, data, lessonsAt, localTime, sessionOf, turnAt } from './data.ts';
import { type Child, copyButton, dotted, h, paged, prose } from './dom.ts';
import { concernItem, lessonItem } from './findings.ts';
import { glyph, lookOf, nameOf } from './glyphs.ts';
import { highlighted } from './highlight.ts';
import { type Target, turnLink } from './links.ts';

const FATES = {
  corrected: 'A later prompt corrected this turn.',
  reverted: 'The work of this turn was later thrown away.',
  abandoned: 'The conversation was rewound, and went on without this turn.',
};

const part = (title: Child, ...body: Child[]): HTMLElement => h('section', {}, h('h3', {}, title), body);

function facts(turn: PageTurn): HTMLElement {
  const [input = 0, output = 0, cached = 0] = turn.tokens ?? [];
  const tokens = (count: number): string => (count > 0 ? roughCount(count) : 'unknown');
  const fact = (name: string, value: string): Child => h('div', {}, h('dt', {}, name), h('dd', {}, value));
  return h(
    'dl.facts',
    {},
    fact('Cost', price(turn)),
    fact('Time', duration(turn.ms)),
    fact('Tokens in', tokens(input + cached)),
    fact('Tokens out', tokens(output)),
  );
}

function actions(index: number, wantedLine: number | undefined): Child {
  const turn = turnAt(index);
  if (!turn.actions)
    return h(
      'p.meta',
      {},
      sessionOf(turn).lacksActions ? 'This source does not record tool calls.' : 'No tool was called.',
    );
  const flagged = new Set(concernsAt(index).flatMap(({ line, isUrgent }) => (isUrgent ? line : [])));
  const item = ([tool, subject, line, outcome = 'ok']: PageAction): HTMLElement =>
    h(
      `li.${outcome}.${flagged.has(line) ? 'flagged' : ''}`,
      { 'aria-current': line === wantedLine || undefined },
      h('span.tool', {}, data.words[tool]),
      h('code', {}, highlighted(subject)),
      h('span.outcome', {}, flagged.has(line) && '⚑ ', outcome),
    );
  return part(
    plural(turn.actions.length + (turn.moreActions ?? 0), 'action'),
    h('ol.actions', {}, turn.actions.map(item)),
    turn.moreActions && h('p.meta', {}, `${formatCount(turn.moreActions)} more went well. tree.json lists them all.`),
  );
}

function findings(index: number, isUrgent: boolean): Child {
  const own = concernsAt(index).filter((concern) => concern.isUrgent === isUrgent);
  const list = h('ul');
  const more = paged(list, own, 5, (concern) => concernItem(concern));
  return own.length > 0 && part(isUrgent ? 'Worth a look' : 'Smaller findings', list, more);
}

/** All that is known of one turn. */
export function detailOf({ turn: index, line }: Target): Child {
  const turn = turnAt(index);
  const session = sessionOf(turn);
  const look = lookOf(turn);
  const time = turn.time === undefined ? undefined : localTime(turn.time);
  const isForkPoint = session.isFork && turn.parent !== undefined && turnAt(turn.parent).session !== turn.session;
  const lessons = unique([...lessonsAt(index), ...breachedAt(index)]);
  const notes = [
    turn.isDoubtful && 'It is a close call whether this is a correction.',
    turn.rework && FATES[turn.rework],
    turn.reverts && ['It throws away the work of ', dotted(...turn.reverts.map((each) => turnLink(each))), '.'],
    isForkPoint && ['This session was forked from ', turnLink(turn.parent), '.'],
    turn.nudges && `${plural(turn.nudges, 'go-ahead')} followed.`,
    turn.cut && `prompt-tree.md has ${plural(turn.cut, 'more character')} of this prompt.`,
  ];
  return [
    h(`header.${look}`, {}, glyph(look), h('h3', {}, nameOf(turn)), h('span.id', {}, turn.id)),
    h(
      'p.meta',
      {},
      dotted(time && `${day(time)}, ${time.slice(11, 16)}`, session.agent, data.words[turn.modelWord ?? -1]),
    ),
    h('blockquote', { dir: 'auto' }, highlighted(turn.text)),
    notes.some(Boolean) &&
      h(
        'p.meta',
        {},
        notes.map((note) => note && [note, ' ']),
      ),
    facts(turn),
    findings(index, true),
    chainsAt(index).map((chain) => part(chain.label, chainSteps(chain))),
    actions(index, line),
    turn.reply && part('Last reply', h('p', { dir: 'auto' }, prose(turn.reply))),
    turn.apiErrors &&
      part(
        'Requests that failed',
        turn.apiErrors.map((text) => h('p.meta', { dir: 'auto' }, text)),
      ),
    findings(index, false),
    lessons.length > 0 && part('Lessons', h('ul', {}, lessons.map(lessonItem))),
    h(
      'footer',
      {},
      h('p.id', {}, `${data.words[turn.fileWord]}:${turn.line}`),
      copyButton('small', `Copy: steerlog show ${turn.id}`, `steerlog show ${turn.id}`),
      h('span.meta', {}, " with this run's input flags"),
    ),
  ];
}
