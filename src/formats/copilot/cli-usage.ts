import { countOf, type Fields, fieldsOf, stringOf } from '../../common/json.ts';
import type { Usage } from '../../model/event.ts';
import type { Recorder } from '../recorder.ts';

function takeInput(usage: Usage, { inputTokens, cacheReadTokens, cacheWriteTokens }: Fields): void {
  usage.cacheRead = countOf(cacheReadTokens);
  usage.cacheWrite = countOf(cacheWriteTokens);
  usage.input = countOf(countOf(inputTokens) - usage.cacheRead - usage.cacheWrite);
}

/** Totals by model, and the responses that they cover. */
interface Totals {
  byModel: Fields;
  responses: Usage[];
}

const usageOf = (byModel: Fields, model: string): Fields => fieldsOf(fieldsOf(byModel[model]).usage);

const outputOf = (byModel: Fields): number =>
  Object.keys(byModel).reduce((sum, model) => sum + countOf(usageOf(byModel, model).outputTokens), 0);

/** After a resume, some versions go on counting and some start anew. Only the figures tell which. */
function goesOnFrom(earlier: Fields, { byModel, responses }: Totals): boolean {
  const hasGrown = (model: string): boolean =>
    countOf(usageOf(byModel, model).inputTokens) >= countOf(usageOf(earlier, model).inputTokens);
  const unexplained = responses.reduce((rest, { output }) => rest - output, outputOf(byModel));
  return Object.keys(earlier).every(hasGrown) && unexplained >= outputOf(earlier) / 2;
}

/** Newer clients write a receipt for each request. Older ones write input tokens only as totals, when a session closes. */
export class CliUsage {
  private readonly recorder: Recorder;
  /** Since the last totals. */
  private readonly responses: Usage[] = [];
  private receipt: Usage | undefined;
  private readonly totals: Totals[] = [];

  constructor(recorder: Recorder) {
    this.recorder = recorder;
  }

  get knowsInput(): boolean {
    return this.receipt !== undefined || this.totals.length > 0;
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
    const totals = { byModel, responses: this.responses.splice(0) };
    const earlier = this.totals.at(-1);
    if (!earlier || !goesOnFrom(earlier.byModel, totals)) this.totals.push(totals);
    else {
      earlier.byModel = byModel;
      for (const response of totals.responses) earlier.responses.push(response);
    }
  }

  finish(): void {
    for (const totals of this.totals) this.spread(totals);
  }

  /** Totals go to each model's last response, with any output not yet counted. */
  private spread({ byModel, responses }: Totals): void {
    for (const model of Object.keys(byModel)) {
      const total = usageOf(byModel, model);
      const own = responses.filter((response) => (response.model ?? model) === model);
      const last = own.findLast((response) => response.model === model) ?? this.recorder.usage(model);
      takeInput(last, total);
      last.output += countOf(own.reduce((rest, { output }) => rest - output, countOf(total.outputTokens)));
    }
  }
}
