import { countOf, type Fields, fieldsOf, stringOf } from '../../common/json.ts';
import type { Usage } from '../../model/event.ts';
import type { Recorder } from '../recorder.ts';

function takeInput(usage: Usage, { inputTokens, cacheReadTokens, cacheWriteTokens }: Fields): void {
  usage.cacheRead = countOf(cacheReadTokens);
  usage.cacheWrite = countOf(cacheWriteTokens);
  usage.input = countOf(countOf(inputTokens) - usage.cacheRead - usage.cacheWrite);
}

/** Newer clients write a receipt for each request. Older ones write input tokens only as totals, when a session closes. */
export class CliUsage {
  private readonly recorder: Recorder;
  private readonly responses: Usage[] = [];
  private receipt: Usage | undefined;
  private totals: Fields | undefined;
  private counted = 0;

  constructor(recorder: Recorder) {
    this.recorder = recorder;
  }

  get knowsInput(): boolean {
    return this.receipt !== undefined || this.totals !== undefined;
  }

  addReceipt(receipt: Fields): void {
    this.receipt = this.recorder.usage(stringOf(receipt.model), { output: receipt.outputTokens });
    takeInput(this.receipt, receipt);
  }

  /** A receipt comes ahead of its response. */
  addResponse(model: string | undefined, { outputTokens: output, reasoningText }: Fields): void {
    if (!this.receipt) this.responses.push(this.recorder.usage(model, { output, thinking: reasoningText ? 1 : 0 }));
    else if (reasoningText) this.receipt.thinking = 1;
  }

  /** Totals that follow a receipt repeat it. */
  addTotals(byModel: Fields): void {
    if (this.receipt || Object.keys(byModel).length === 0) return;
    this.totals = byModel;
    this.counted = this.responses.length;
  }

  /** The last totals go to each model's last response, with any output not yet counted. */
  finish(): void {
    const responses = this.responses.slice(0, this.counted);
    for (const [model, metrics] of Object.entries(this.totals ?? {})) {
      const total = fieldsOf(fieldsOf(metrics).usage);
      const own = responses.filter((response) => (response.model ?? model) === model);
      const last = own.findLast((response) => response.model === model) ?? this.recorder.usage(model);
      takeInput(last, total);
      last.output += countOf(own.reduce((rest, { output }) => rest - output, countOf(total.outputTokens)));
    }
  }
}
