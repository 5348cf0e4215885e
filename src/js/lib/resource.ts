// Owns objects in the module's memory, so that no order of calls and disposals can use freed ones.
import { PathbakeError } from "./errors.js";

/** Lasts as long as its owner, or any block that was made from it. */
interface Block {
  readonly address: number;
  readonly destroy: (address: number) => void;
  readonly parent: Block | undefined;
  users: number;
}

function release(block: Block | undefined): void {
  for (; block && --block.users === 0; block = block.parent) block.destroy(block.address);
}

const forgotten = new FinalizationRegistry(release);

/** Holds memory until it is disposed, by `dispose()` or `using`, or else collected. */
export abstract class Resource {
  readonly #kind: string;
  #block: Block | undefined;

  /** @internal */
  constructor(kind: string, address: number, destroy: (address: number) => void,
              parent?: Resource) {
    this.#kind = kind;
    this.#block = { address, destroy, parent: parent && parent.#block, users: 1 };
    if (this.#block.parent) this.#block.parent.users++;
    forgotten.register(this, this.#block, this);
  }

  /** @internal */
  get address(): number {
    if (!this.#block) throw new PathbakeError("disposed", `the ${this.#kind} has been disposed`);
    return this.#block.address;
  }

  /** Ends its use. What was made from it still works, and its memory goes with the last of them. */
  dispose(): void {
    forgotten.unregister(this);
    release(this.#block);
    this.#block = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
