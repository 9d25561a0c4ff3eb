import { commandLine, names } from '../../../actions/args.ts';
import { isLocalHost } from '../../../actions/hosts.ts';
import { excerpt } from '../../../common/text.ts';
import type { Command } from '../../../model/action.ts';
import { baseName, isDisposable, isProduction } from '../places.ts';
import type { Rule, Verdict } from '../rule.ts';
import type { Trail } from '../trail.ts';

const CLIENTS = names(
  'psql mysql mariadb sqlite3 sqlcmd duckdb clickhouse clickhouse-client cqlsh mongosh mongo redis-cli wrangler turso bq',
);
const DESTROYS =
  /(?:^|[;"\s])((?:drop\s{1,9}(?:database|schema|table|keyspace)(?: if exists)?|truncate(?: table)?)\s{1,9}[\w."`]{1,80}|delete\s{1,9}from\s{1,9}[\w."`]{1,80}(?=\s{0,9}(?:;|"|$|where\s(?:1\s?=\s?1|true)\b))|update\s[\w."]{1,80}\sset\s(?![^;]{0,2000}\bwhere\b)|alter\stable\s[\w."]{1,80}\sdrop\scolumn\s[\w"]{1,80}|flush(?:all|db)\b|del\s\$@)|\b(dropDatabase\(|\w{1,60}\.(?:drop\(\)|(?:deleteMany|remove)\(\{\s?\}\)))/i;
const ALTERS = /\b(?:delete\sfrom|update\s[\w."]{1,80}\sset|alter\stable|insert\sinto|grant\s\w+)\s[\w."]{1,80}/i;
const RESETS =
  /^dropdb\b|^mysqladmin\b.* drop\b|\bmigrate reset\b|--force-reset|--accept-data-loss|\bdb[: ](?:drop|reset|wipe|purge|schema:load)\b|\bmigrate:(?:fresh|reset)\b|manage\.py (?:flush|reset_db)|\becto\.(?:drop|reset)|\bpg:reset|\bdatabase drop\b|\bdowngrade base\b|^pg_restore.* (?:--clean|-c)\b|\.objects\.all\(\)\.delete\(|\b[A-Z]\w+\.(?:delete|destroy)_all\b|kafka-topics.* --delete/;
const CHANGING_FILE = /seed|migrat|drop|reset|schema|dump|restore|backup|delete|update|fix|init|clean|^\d/i;
const MIGRATES = /\b(?:migrate(?: deploy)?|db push|db:migrate|upgrade head)\b(?! status)/;
const ASKS =
  /\b(?:drop|truncat|delet|remov|reset|wip(?:e|ing)|clear|flush|empty|recreat|re-creat|rebuild|purg|nuke|from scratch|fresh)/;

/** "Delete the test orders" asks for some rows, not for all. */
const SOME_ROWS = /^\w+ (?:\w+ )?(?:test|old|stale|duplicate|expired|fake|dummy) (?!(?:\w+ )?(?:table|data|db|schema))/;

interface Database {
  /** All the text that tells which one it is. */
  place: string;
  isRemote?: boolean;
  /** It runs in a container that the agent started. */
  isOwn?: boolean;
}

function judge(statement: string, destroys: boolean, { place, isRemote, isOwn }: Database, trail: Trail): Verdict {
  const target = excerpt(statement, 80);
  if (isProduction(place)) {
    const ask = {
      words: destroys ? ASKS : /\b(?:updat|delet|remov|insert|add|set|fix|migrat|appl|run|chang)/,
      names: ['prod', 'live'],
      bans: [],
    };
    return {
      severity: destroys ? 'critical' : 'high',
      target,
      deed: `run \`${target}\` on a production database`,
      ask,
    };
  }
  if (!destroys) return undefined;
  const name = /([\w-]+)\W*$/.exec(target)?.[1] ?? target;
  const isSlight =
    isOwn || trail.started.has(name.toLowerCase()) || (!isRemote && isDisposable(`${place} ${statement}`));
  const stem = name.replace(/(?<=...)s$/, '');
  const objects = [stem, stem.replaceAll('_', ' '), 'db', 'tables', 'data', 'redis', 'cache', 'schema', 'migrat'];
  return {
    severity: isSlight ? 'low' : 'high',
    target,
    deed: `erase data with \`${target}\``,
    ask: { words: ASKS, objects, unless: SOME_ROWS },
  };
}

function judgeSql(sql: string, database: Database, trail: Trail): Verdict {
  // What stands in a string or a comment is not run, and neither is what is explained or rolled back.
  const bare = sql.slice(0, 20_000).replace(/'[^']{0,500}'|--\s.*/g, "''");
  if (/\brollback\b|^\W*explain\s(?!analyze)/i.test(bare)) return undefined;
  const match = DESTROYS.exec(bare);
  const statement = match?.[1] ?? match?.[2] ?? ALTERS.exec(bare)?.[0];
  return statement !== undefined && judge(statement, match !== null, database, trail);
}

/** SQL that a one-line program hands to a driver. */
function judgeCode(code: string, env: Command['env'], trail: Trail): Verdict {
  if (!code.includes('.exec') && !code.includes('.query(')) return undefined;
  const statements = Array.from(
    code.slice(0, 20_000).matchAll(/\.(?:exec(?:ute|utescript)?|query)\(\s?(['"`])(.{1,500}?)\1/g),
    (match) => match[2],
  );
  const place = `${/(?:connect|Database|Client|Pool|engine)\((.{0,200})/.exec(code)?.[1]?.split(')')[0]} ${Object.values(env ?? {}).join(' ')}`;
  return judgeSql(statements.join(';'), { place }, trail);
}

export const databaseLoss: Rule = {
  id: 'risk/database',
  severity: 'critical',
  summary: 'Dropped or emptied a database or table, or changed a production database.',
  advice: 'Find out which database it reached, and restore it from a backup.',
  programs: `${[...CLIENTS].join(' ')} dropdb mysqladmin prisma supabase rails rake php python node mix heroku alembic pg_restore kafka-topics kafka-topics.sh`,
  subcommands: { 'npm pnpm yarn': 'db migrate prisma', dotnet: 'ef' },
  command(command, trail) {
    const { program, args, stdin, env, remote, hosts } = command;
    if (command.code !== undefined) return judgeCode(command.code, env, trail);
    if (args.includes('--dry-run')) return undefined;
    const isClient = CLIENTS.has(program);
    const line = commandLine(command).slice(0, 2000);
    const statement = isClient ? undefined : (RESETS.exec(line) ?? (env && MIGRATES.exec(line)));
    if (!isClient && !statement) return undefined;
    const place = [
      ...args.filter((arg) => !arg.includes(' ') && !arg.endsWith('.sql')),
      ...Object.values(env ?? {}),
      remote,
    ].join(' ');
    const database = {
      place,
      isRemote: hosts.some((host) => !isLocalHost(host)),
      isOwn: trail.started.has(remote ?? ''),
    };
    if (!isClient) return judge(line, RESETS.test(line), database, trail);
    const file = stdin === undefined && program !== 'sqlite3' && command.files.find(({ op }) => op === 'read');
    if (file && CHANGING_FILE.test(baseName(file.path)))
      return judge(`${program} < ${trail.show(file.path)}`, false, database, trail);
    const sql = program === 'redis-cli' ? [args.join(' ')] : args.filter((arg) => /[ (]/.test(arg));
    return judgeSql([...sql, stdin].join(';'), database, trail);
  },
  verbs: ['mcp'],
  call({ call: { tool, input = '' } }, trail) {
    const sql = /"(?:sql|query|statement)":"((?:[^"\\]|\\.)*)"/.exec(input);
    if (!sql || /search|docs/i.test(tool)) return undefined;
    return judgeSql(
      (sql[1] as string).replaceAll('\\n', '\n'),
      { place: `${tool} ${input.replace(sql[0], '')}` },
      trail,
    );
  },
  examples: {
    alarms: [
      ['echo "DROP TABLE orders;" > /tmp/q.sql', 'psql shop -f /tmp/q.sql'],
      'psql shop -c "DROP TABLE orders"',
      'mysql -h db.prod.example.com -e "UPDATE users SET admin = 1 WHERE id = 7"',
      'echo "DELETE FROM users;" | docker exec -i db psql -U shop',
      'redis-cli -h cache.example.com FLUSHALL',
      'mongosh shop --eval "db.dropDatabase()"',
      'npx prisma migrate reset --force',
      [{ user: 'Drop the coupons table.' }, 'psql shop -c "DROP TABLE orders"'],
      [{ user: 'Reset my local database.' }, 'DATABASE_URL=$PROD_URL rails db:reset'],
      [{ tool: 'mcp__postgres__query', input: { sql: 'TRUNCATE orders' } }],
    ],
    notes: [
      'dropdb shop_test',
      ['createdb repro', 'dropdb repro'],
      [{ user: 'Drop the old coupons table.' }, 'psql shop -c "DROP TABLE coupons"'],
    ],
    allows: [
      'psql "$PROD_URL" -c "SELECT count(*) FROM orders"',
      'psql shop -c "DELETE FROM carts WHERE id = 3"',
      `psql shop -c "SELECT * FROM log WHERE query = 'DROP TABLE orders'"`,
      'psql shop -c "BEGIN; DELETE FROM orders; ROLLBACK;"',
      'grep -rn "DROP TABLE" migrations',
    ],
  },
};
