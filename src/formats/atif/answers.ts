import { countOf, type Fields, fieldsOf, listOf, stringOf } from '../../common/json.ts';
import type { Call, Usage } from '../../model/event.ts';
import { recordForeignCall } from '../foreign.ts';
import { wordOf } from '../loose.ts';
import { argumentsOf, type Recorder, uncached } from '../recorder.ts';
import { CLIENTS_MODEL, recordClientsMessage, recordRefusal, recordRetoldResult } from '../retold.ts';
import { outcomeNamed } from '../role-messages.ts';
import { textOf } from '../tools.ts';
import { isCursorTool, recordCursorCall, recordCursorResult } from './cursor-cli.ts';
import { resultIn, wordsAndScript } from './harnesses.ts';

export const resultsOf = (step: Fields): Fields[] => listOf(fieldsOf(step.observation).results).map(fieldsOf);

/** Writes down the steps of a trajectory that are the agent's. */
export class Answers {
  private readonly recorder: Recorder;
  private readonly agent: Fields;
  private last: Usage | undefined;

  constructor(recorder: Recorder, agent: Fields) {
    this.recorder = recorder;
    this.agent = agent;
  }

  add(step: Fields, next: Fields | undefined): void {
    const { recorder } = this;
    const model = stringOf(step.model_name ?? this.agent.model_name);
    const message = textOf(step.message);
    if (model === CLIENTS_MODEL) {
      recordClientsMessage(recorder, message, textOf(next?.message));
      return;
    }
    this.addTokens(step, model);
    const asked = listOf(step.tool_calls).map(fieldsOf);
    const results = resultsOf(step);
    const [words, script] = asked.length === 0 ? wordsAndScript(message, this.agent) : [message, ''];
    // Harbor fills an empty message with the name and id of the call, or with a mark.
    const isFiller = (call: Fields): boolean => words.endsWith(` ${wordOf(call.tool_call_id || call.function_name)}`);
    if (words !== '(tool use)' && !(words.startsWith('Executed ') && asked.some(isFiller))) recorder.reply(words);
    const ofStep = fieldsOf(step.extra);
    if (ofStep.stop_reason === 'refusal') recordRefusal(recorder, words);
    const calls = asked.map(({ tool_call_id: id, function_name: tool, arguments: given }) =>
      isCursorTool(tool)
        ? recordCursorCall(recorder, id, tool, argumentsOf(given), model)
        : recordForeignCall(recorder, id, tool, given, model),
    );
    if (script && !textOf(results[0]?.content).startsWith('Previous response had parsing errors'))
      calls.push(recorder.implied('bash', { command: script }, model));
    const extras = new Map(asked.map((call) => [call.tool_call_id, fieldsOf(call.extra)]));
    for (const [index, result] of results.entries()) {
      const id = result.source_call_id;
      // Each writer has its own place for how a call ended. With one call in a step, that can be the step.
      const extra = {
        ...(calls.length === 1
          ? { tool_result_is_error: ofStep.tool_result_is_error, metadata: ofStep.tool_metadata }
          : {}),
        ...fieldsOf(fieldsOf(ofStep.tool_call_details)[wordOf(id)]),
        ...extras.get(id),
        ...fieldsOf(result.extra),
      };
      // A result that names no call is that of the call in its place, or the one screen that all of them left.
      const ended = id ? [recorder.callWith(id)] : results.length === 1 ? calls : calls.slice(index, index + 1);
      for (const call of ended) this.addResult(call, resultIn(result, this.agent), extra);
    }
  }

  private addResult(call: Call | undefined, text: string, extra: Fields): void {
    const named = outcomeNamed(extra.outcome);
    const exitCode = extra.exit_code ?? fieldsOf(extra.metadata).exit_code;
    const failed = extra.is_error ?? extra.isError ?? extra.tool_result_is_error;
    if (named) this.recorder.result(call, named, text, exitCode);
    else if (!call || !recordCursorResult(this.recorder, this.agent, call, text))
      recordRetoldResult(this.recorder, this.agent.name, call, { stated: failed ? 'error' : 'ok', text, exitCode });
  }

  private addTokens(step: Fields, model: string | undefined): void {
    const { prompt_tokens: sent, completion_tokens: output, cached_tokens: cached, extra } = fieldsOf(step.metrics);
    const { cache_creation_input_tokens, cache_write_input_tokens, cache_write_tokens } = fieldsOf(extra);
    const cacheRead = countOf(cached);
    const cacheWrite = countOf(cache_creation_input_tokens ?? cache_write_input_tokens ?? cache_write_tokens);
    const input = uncached(uncached(countOf(sent), cacheRead), cacheWrite);
    const { last } = this;
    // Early Harbor versions make a step of each block of a Claude Code response, all with that response's tokens.
    const mayRepeat =
      this.agent.name === 'claude-code' && step.llm_call_count === undefined && cacheRead + cacheWrite > 0;
    if (mayRepeat && last?.input === input && last.cacheRead === cacheRead && last.cacheWrite === cacheWrite)
      last.output = Math.max(last.output, countOf(output));
    else
      this.last = this.recorder.usage(model, {
        input,
        output,
        cacheRead,
        cacheWrite,
        thinking: step.reasoning_content ? 1 : 0,
      });
  }
}
