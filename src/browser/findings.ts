import { groupBy } from '../common/collections.ts';
import { times } from '../common/text.ts';
import type { PageConcern, PageLesson } from '../model/page.ts';
import { data } from './data.ts';
import { type Child, dotted, h, paged, prose } from './dom.ts';
import { badge } from './glyphs.ts';
import { turnLink } from './links.ts';

const FIRST_LESSONS = 4;
const FIRST_CONCERNS = 3;
const LINKED_TURNS = 4;

export function concernItem(concern: PageConcern, alike: PageConcern[] = []): HTMLElement {
  const { id, text, subject, note, count, turn, line } = concern;
  const others = h('ul.alike');
  const showOthers = (): void =>
    void (others.firstChild || others.after(paged(others, alike, 10, (each) => concernItem(each)) as Node));
  return h(
    'li.finding',
    {},
    badge(concern),
    h(
      'div',
      {},
      h('p', {}, prose(text)),
      subject && h('code.subject', { title: subject }, subject),
      h(
        'p.meta',
        {},
        dotted(note && prose(note), count > 1 && times(count), turnLink(turn, line), h('span.id', {}, id)),
      ),
      alike.length > 0 &&
        h('details', { toggle: showOthers }, h('summary', {}, `${alike.length} more like it`), others),
    ),
  );
}

export function lessonItem({ kind, text, note, turns, verdict, breaches = [] }: PageLesson): HTMLElement {
  const breach = breaches.at(-1);
  return h(
    'li.finding',
    {},
    h('span.badge', {}, kind),
    h(
      'div',
      {},
      h('p', {}, prose(text)),
      h('p.meta', {}, dotted(note && prose(note), ...turns.slice(-LINKED_TURNS).map((turn) => turnLink(turn)))),
      verdict &&
        h(
          'p.meta',
          {},
          dotted(
            h(breach ? 'strong.bad' : 'strong.good', {}, breach ? '✕ ' : '✓ ', verdict),
            breach && turnLink(breach.turn, breach.line, h('code', {}, breach.evidence)),
          ),
        ),
    ),
  );
}

function card(id: string, title: string, count: string, ...body: Child[]): HTMLElement {
  return h('section.card', { id }, h('h2', {}, title, h('span.count', {}, count)), body);
}

function lessons(): Child {
  if (data.lessons.length === 0) return undefined;
  const list = h('ul');
  return card(
    'lessons',
    'Lessons',
    String(data.lessons.length),
    list,
    paged(list, data.lessons, FIRST_LESSONS, lessonItem),
  );
}

function concerns(id: string, title: string, isUrgent: boolean): Child {
  const own = data.concerns.filter((concern) => concern.isUrgent === isUrgent);
  if (own.length === 0) return undefined;
  const groups = [...groupBy(own, ({ group }) => group).values()] as [PageConcern, ...PageConcern[]][];
  const list = h('ul');
  const more = paged(list, groups, FIRST_CONCERNS, ([first, ...alike]) => concernItem(first, alike));
  return card(id, title, String(own.length), list, more);
}

const columns = (...cards: Child[]): Child => cards.some(Boolean) && h('div.columns', {}, cards);

export const lessonsAndWorries = (): Child => columns(lessons(), concerns('findings', 'Worth a look', true));

export const smallerFindings = (): Child => columns(concerns('minor', 'Smaller findings', false));
