import { maskSpans } from "./mask.ts";
import { ValueFinder } from "./value-finder.ts";
import { isPlaceholder } from "./variables.ts";

const MIN_LENGTH = 6;

/** A few credentials that sp itself was given, to be kept out of text that is otherwise trusted. */
export class Credentials {
  private readonly finder: ValueFinder;

  constructor(variables: [name: string, value: string | undefined][]) {
    this.finder = new ValueFinder(
      variables
        .map(([name, value = ""]) => ({ name, value: value.trim(), isCredential: true }))
        .filter(({ value }) => value.length >= MIN_LENGTH && !isPlaceholder(value)),
    );
  }

  /** Whether the text contains a whole credential, plain or encoded. */
  areIn(text: string): boolean {
    return this.finder.find(text).some(({ isWhole }) => isWhole);
  }

  mask(text: string): string {
    return maskSpans(text, this.finder.find(text));
  }
}
