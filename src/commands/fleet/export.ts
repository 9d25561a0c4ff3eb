import { EXIT, SteerlogError } from '../../common/errors.ts';
import { shortHash } from '../../common/ids.ts';
import { fileId } from '../../common/log-line.ts';
import { formatCount, plural } from '../../common/text.ts';
import { renderTrajectories } from '../../render/fleet/atif.ts';
import { renderEvents } from '../../render/fleet/events.ts';
import { renderRequest, renderSpans } from '../../render/fleet/otlp.ts';
import type { Disclosure } from '../../report/fleet.ts';
import type { Exporter, ExportJob } from '../export-targets.ts';
import { analyse } from '../pipeline.ts';
import type { FleetOptions } from './options.ts';
import { batchesOf, fleetOf, receiverAt, sendBatch } from './send.ts';

/** Traces and events are placed by their times, and invented ones would mislead. */
async function datedFleet({ context, load }: ExportJob, disclosure: Disclosure) {
  const loaded = await load();
  const sessions = loaded.sessions.filter(({ firstTs }) => firstTs !== undefined);
  const undated = `${plural(loaded.sessions.length - sessions.length, 'session')} without times cannot be exported so. --to atif needs none.`;
  if (sessions.length === 0) throw new SteerlogError(undated, EXIT.nothingToTrace);
  if (sessions.length < loaded.sessions.length) context.warn(undated);
  return fleetOf(context, await analyse(context, { ...loaded, sessions }), disclosure);
}

export const toOtlp: Exporter<FleetOptions> = async (job) => {
  const { context } = job;
  const { endpoint, content = false } = job.options;
  const receiver = endpoint === undefined ? undefined : receiverAt(endpoint, context.machine);
  const fleet = await datedFleet(job, { content, arguments: content });
  const spans = renderSpans(fleet);
  if (!receiver) return context.gate.clear('The traces', renderRequest(spans));
  let [sent, rejected] = [0, 0];
  for (const batch of batchesOf(spans)) {
    rejected += await sendBatch(context, receiver, batch).catch(({ message, exitCode }: SteerlogError) => {
      throw new SteerlogError(
        `${message} ${formatCount(sent)} of ${plural(spans.length, 'span')} had been sent.`,
        exitCode,
      );
    });
    sent += batch.length;
  }
  context.note(`Sent ${plural(fleet.sessions.length, 'session')} as ${plural(sent - rejected, 'span')}.`);
  if (rejected > 0) process.exitCode = EXIT.error;
  return undefined;
};

export const toEvents: Exporter<FleetOptions> = async (job) => {
  const fleet = await datedFleet(job, { content: job.options.content ?? false, arguments: true });
  return job.context.gate.clear('The events', renderEvents(fleet));
};

/** One session is one text. Several are a folder, since a trajectory file holds one run. */
export const toAtif: Exporter = async ({ context, load }) => {
  const fleet = fleetOf(context, await analyse(context, await load()), { content: true, arguments: true });
  const files = renderTrajectories(fleet).map(({ session, text }) => ({
    name: `${fileId(session) === session ? session : `${fileId(session)}-${shortHash(session)}`}.json`,
    text: context.gate.clear('The trajectory', text),
  }));
  return files.length === 1 ? files[0]?.text : files;
};
