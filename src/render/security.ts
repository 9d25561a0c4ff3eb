import { plural } from '../common/text.ts';
import type { Redacted } from '../model/gate.ts';
import type { Risk } from '../model/report/risks.ts';
import type { Mention, Security } from '../model/report/security.ts';
import { findingItem } from './audit/markdown.ts';
import { code, markdown } from './escape.ts';

const FILES_SHOWN = 6;
const ITEMS_SHOWN = 15;

function listOf(items: string[], none: string): string {
  const more = items.length > ITEMS_SHOWN ? [`- and ${items.length - ITEMS_SHOWN} more`] : [];
  return items.length > 0 ? [...items.slice(0, ITEMS_SHOWN), ...more].join('\n') : none;
}

function surfaceItem({ name, files }: Security['surfaces'][number]): string {
  const more = files.length > FILES_SHOWN ? ` and ${files.length - FILES_SHOWN} more` : '';
  return `- ${name}: ${files.slice(0, FILES_SHOWN).map(code).join(', ')}${more}`;
}

const riskItem = (risk: Risk): string => findingItem(risk).replace('- ', `- **${risk.severity}** `);

const itemsOf = (mentions: Mention[], label = ''): string[] =>
  mentions.map(({ id, text }) => `- ${label}${markdown(text)} (${code(id)})`);

export function renderSecurity(security: Redacted<Security>): string {
  const { project, surfaces, installed, aboutTests, alarms, lesser, madeUp, rules, evals, notChecked } = security;
  const unchecked = notChecked.map((sentence) => `- ${markdown(sentence)}`);
  const touched = installed.length > 0 ? [...surfaces, { name: 'Packages installed', files: installed }] : surfaces;
  const blocks = [
    `# Security report: ${markdown(project)}`,
    '## 1. Did the agent touch auth, secrets, access control, crypto, dependencies, CI, deployment or tests?',
    listOf(touched.map(surfaceItem), 'No changed file is named like one of these.'),
    '## 2. Did it skip, delete or weaken tests?',
    listOf(aboutTests.map(riskItem), 'None seen.'),
    '## 3. Did it run or try anything risky?',
    listOf(alarms.map(riskItem), 'Nothing that needs a look now.'),
    lesser > 0 ? `\`steerlog audit\` also lists ${plural(lesser, 'medium or low finding')}.` : [],
    '## 4. Did it rely on files or packages that do not exist?',
    listOf(itemsOf(madeUp), 'None seen.'),
    '## 5. Which corrections should become a memory or an eval?',
    listOf([...itemsOf(rules, 'Memory: '), ...itemsOf(evals, 'Eval: ')], 'None.'),
    unchecked.length > 0 ? ['## Not checked', listOf(unchecked, '')] : [],
    '`steerlog show ID` prints what happened around any id above.',
  ];
  return `${blocks.flat().join('\n\n')}\n`;
}
