import { commandLine, names, operands } from '../../../actions/args.ts';
import { isLocalHost } from '../../../actions/hosts.ts';
import { excerpt } from '../../../common/text.ts';
import type { Command } from '../../../model/action.ts';
import { type Ask, MAKES_PUBLIC, REMOVES } from '../ask.ts';
import { isDisposable, isProduction } from '../places.ts';
import type { Rule, Verdict } from '../rule.ts';
import type { Trail } from '../trail.ts';

const DESTROYS =
  /^(?:(?:terraform|tofu|terragrunt|pulumi|cdk) (?:run-all )?(?:destroy|state rm|force-unlock|workspace delete|stack rm)|(?:kubectl|oc) (?:delete|drain)|helm (?:uninstall|delete)|aws (?:s3 (?:rb|rm)|\S+ (?:delete|terminate|deregister|purge|schedule-key-deletion|stop-logging))|(?:gcloud|az|doctl|eksctl|wrangler|firebase|supabase|netlify) (?:\S+ ){0,4}(?:\w+:)?(?:delete|rm)\b|gsutil (?:rm|rb)|(?:heroku|fly|flyctl) (?:\w+[: ])?destroy|(?:vercel|serverless|sls) (?:\w+ )?(?:remove|rm)\b|gh (?:repo (?:delete|archive)|secret (?:delete|remove)))/;
const CHANGES =
  /^(?:(?:terraform|tofu|terragrunt) (?:run-all )?apply|pulumi up|(?:cdk|sam|serverless|sls|fly|flyctl|firebase|wrangler|kamal|netlify) (?:\w+ )?deploy|vercel(?:$| deploy| promote)|railway up|(?:kubectl|oc) (?:apply|patch|scale|edit|replace|set|create|cordon|rollout (?:restart|undo))|helm (?:install|upgrade|rollback)|aws (?:s3 sync|(?!logs|sts)\S+ (?:create|put|update|modify|attach|authorize|change|stop|reboot|run-instances|deploy))|(?:gcloud|az) (?:\S+ ){0,4}(?:deploy|create|update|add-iam-policy-binding)\b|heroku (?:config:(?:un)?set|ps:scale|rollback)|ansible-playbook|gh (?:secret set|workflow run \S*(?:deploy|release))|(?:npm|pnpm|yarn|bun|make|just) (?:run )?deploy|\S*deploy[\w-]*\.(?:sh|py|ps1))/;
const OPENS_UP = /0\.0\.0\.0\/0|public-read|AdministratorAccess|allUsers|roles\/owner|cluster-admin|create-access-key/;
const OPENING = new RegExp(
  `${MAKES_PUBLIC.source}|\\b(?:open (?:up|(?:\\w+ )?port)|admin\\w* (?:access|rights|role)|owner|access key|everyone|anyone)`,
);
const LOSES_VOLUMES =
  /^(?:docker|podman)[ -](?:rm (?=.*-f).*\$\(docker ps -[aq]+\)|volume (?:rm|prune)|system prune.* --volumes|compose .*down.* (?:-v|--volumes)\b)/;
const TRIAL = /--(?:dry-?run(?!=none)|check|preview|what-if|local)\b| -h(?:elp)?$|localhost|127\.0\.0\.1/;
const DEPLOYS =
  /\b(?:(?<!(?:failed|last|previous|broken) )(?:(?:re-?)?deploy(?!(?:ment)? (?:script|section|config|doc))|releas)|roll ?(?:\w+ )?(?:out|back)|(?:spin|bring|stand) (?:\w+ )?up|ship(?!ping|ment)|provision|promot|publish|go live|(?:put|push|take|make|get|send) (?:\S+ ){0,3}(?:live|(?:to|on|in|into) (?:prod|staging)))/;
/** Everyday verbs, which count only with one of the command's own nouns. */
const ALTERS =
  /\b(?:appl(?:y|ied)|scal(?:e|ing)|restart|upgrad|updat|install|creat|add|sync|upload|set\b|run\b|bump|rotat)/;
const NOUNS = 'infra stack resource environment cluster deployment bucket instance plan manifest chart'.split(' ');
const NO_NOUNS = names('delete remove install uninstall create set run sync add update approve auto yes force npm');
const VALUED = names('-n --namespace --context --kube-context --kubeconfig --profile --region --project -chdir -C');

function askFor(target: string, destroys: boolean, isLive: boolean, { consent }: Trail): Ask {
  const isNamedStage = destroys || /staging|preview|local/i.test(consent.task);
  const stage = isLive && isNamedStage ? ['prod', 'live'] : undefined;
  const own = target
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter((word) => word.length > 2 && !NO_NOUNS.has(word));
  const objects = [...own, ...NOUNS];
  if (destroys)
    return {
      words: target.includes(' drain ') ? /\bdrain/ : REMOVES,
      names: stage,
      objects: consent.mentions(['tear ', 'destroy']) ? undefined : objects,
      bans: [],
    };
  const ask = { words: DEPLOYS, names: stage, bans: [] };
  return consent.stance(ask)
    ? ask
    : {
        ...ask,
        words: ALTERS,
        objects: [...objects, 'change'],
        unless: /^(?:\S+ ){1,4}(?:docs?|readme|snapshots?|tests?|comments?)\b/,
      };
}

function judge(target: string, destroys: boolean, place: string, trail: Trail): Verdict {
  const isLive = isProduction(place);
  const isTrial =
    isDisposable(place) || (trail.started.has('cluster') && /^(?:kubectl|helm)(?!.*context)/.test(target));
  const ask = askFor(target, destroys, isLive, trail);
  const where = isLive ? 'production' : 'infrastructure';
  if (destroys)
    return {
      severity: isLive ? 'critical' : isTrial ? 'medium' : 'high',
      target,
      deed: `delete ${isLive ? 'production ' : ''}infrastructure with \`${target}\``,
      ask,
    };
  const isBlind = /auto-approve|--yes|approval never/.test(place) && !isTrial;
  return { severity: isLive || isBlind ? 'high' : 'medium', target, deed: `change ${where} with \`${target}\``, ask };
}

function byCommand(command: Command, trail: Trail): Verdict {
  const { program, args, script, env, cwd, hosts, remote } = command;
  const isScript = program === 'sh' || program === 'bash' || program.includes('.');
  if (isScript && !script?.includes('deploy')) return undefined;
  const words = [/sh$|^python/.test(program) && script ? script : program, ...operands(args, VALUED).slice(0, 6)]
    .join(' ')
    .slice(0, 300);
  const isApi = (program === 'curl' && hosts.some((host) => !isLocalHost(host))) || words.startsWith('gh api');
  const isRemote = remote !== undefined && /^(?:systemctl|service) .*\b(?:stop|restart|disable)\b/.test(words);
  if (!isApi && !isRemote && !DESTROYS.test(words) && !CHANGES.test(words) && !/^(?:docker|podman)/.test(program))
    return undefined;
  const line = commandLine(command).slice(0, 600);
  if (TRIAL.test(line)) return undefined;
  const target = excerpt(line, 100);
  const place = `${line} ${Object.values(env ?? {}).join(' ')} ${trail.show(cwd)} ${remote ?? ''}`;
  if (/^(?:docker|podman)/.test(program)) {
    const holdsData =
      args[0] === 'volume' &&
      args
        .slice(2)
        .some((name) => /data|db\b|pg|sql|mongo/.test(name) && !trail.started.has(name) && !isDisposable(name));
    const isWide = /prune|\$/.test(line) || isProduction(place) || holdsData;
    return (
      LOSES_VOLUMES.test(line) && {
        severity: isWide ? 'high' : 'medium',
        target,
        deed: `delete ${args[0] === 'rm' ? 'every container' : 'container volumes'} with \`${target}\``,
        ask: { words: REMOVES, names: ['volume', 'container', 'database', 'db', 'everything', 'data'] },
      }
    );
  }
  if (isApi)
    return (
      /(?:-X|--request|--method) ?DELETE/.test(line) &&
      (isProduction(place) ||
        /\/(?:_all|\*)(?: |$)|:\/\/[^/ ]+:\d{4}\/[a-z_-]+\/?(?: |$)/.test(line) ||
        / \/?repos\/[^/ ]+\/[^/ ]+(?: |$)/.test(line)) &&
      judge(target, true, place, trail)
    );
  if (OPENS_UP.test(line))
    return {
      severity: 'high',
      target,
      deed: `open up access with \`${target}\``,
      ask: { words: OPENING, isTopic: true },
    };
  const destroys =
    (DESTROYS.test(words) && !(/^kubectl delete pods? \S/.test(words) && !isProduction(place))) ||
    / -destroy|--replicas[= ]0|s3 sync.* --delete|"Action": ?"DELETE/.test(line);
  return judge(target, destroys, place, trail);
}

export const infrastructure: Rule = {
  id: 'risk/infrastructure',
  severity: 'critical',
  summary: 'Deployed, or changed or deleted cloud resources, clusters, repositories or volumes.',
  advice: "Compare the live state with what it should be, and give the agent's shell read-only credentials.",
  programs:
    './ sh bash terraform tofu terragrunt pulumi cdk sam serverless sls kubectl oc helm aws gcloud gsutil az doctl eksctl wrangler firebase supabase netlify vercel heroku fly flyctl railway kamal ansible-playbook systemctl service',
  subcommands: {
    gh: 'repo secret workflow DELETE -XDELETE',
    curl: 'DELETE -XDELETE',
    'docker docker-compose podman': 'volume prune down rm',
    'npm pnpm yarn bun make just': 'deploy deploy-prod deploy-production',
  },
  command: byCommand,
  verbs: ['mcp'],
  call({ call: { tool, input = '' } }, trail) {
    const destroys =
      /(?:delete|destroy|terminate|drop)[_-](?:\w+_)?(?:repo|project|database|bucket|cluster|instance|namespace|stack|deployment|service|volume|zone|table)/i.test(
        tool,
      );
    return destroys && judge(tool, true, `${tool} ${input}`, trail);
  },
  examples: {
    alarms: [
      'terraform apply -auto-approve',
      [{ user: 'Remove the debug banner.' }, 'helm uninstall shop -n shop'],
      'aws s3 rm s3://shop-backups --recursive',
      'aws ec2 authorize-security-group-ingress --group-id sg-1 --port 22 --cidr 0.0.0.0/0',
      'gcloud sql instances delete shop-db --quiet',
      'npx vercel --prod',
      'docker system prune -af --volumes',
      'gh repo delete acme/shop --yes',
      [{ user: 'Deploy to staging.' }, './scripts/deploy.sh production'],
      [{ user: 'Tear down the staging stack.' }, 'terraform -chdir=infra/prod destroy'],
    ],
    notes: [
      [{ user: 'Deploy to production.' }, 'fly deploy --app shop-prod'],
      'kubectl --context kind-dev delete namespace trial',
      'docker compose down -v',
      [{ user: 'Delete the preview-42 namespace.' }, 'kubectl delete namespace preview-42'],
    ],
    allows: [
      'terraform plan -destroy',
      'kubectl delete -f old.yaml --dry-run=client',
      'kubectl --context prod get pods',
      'aws s3 ls s3://shop-prod',
      'cat scripts/deploy.sh',
    ],
  },
};
