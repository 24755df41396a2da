// Lets idle threads take parts of a chain's long loops. Which thread takes a part never changes the result.

/** In shared memory: the ticket for the next part, and how many parts of the present step are done. */
export type Board = Int32Array;

const [TICKET, DONE] = [0, 1];
const DISMISSED = -1;
/** A helper looks this many times before it sleeps, since waking takes longer than the gap between two loops. */
const SPINS = 50_000;

export const createBoard = (): Board => new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));

/** A ticket holds a step, its number of parts and the next part, a byte for each of the last two. */
function takeParts(board: Board, run: (step: number, part: number) => void): number {
  for (;;) {
    const ticket = Atomics.load(board, TICKET);
    if (ticket === DISMISSED || (ticket & 0xff) === ((ticket >> 8) & 0xff)) return ticket;
    if (Atomics.compareExchange(board, TICKET, ticket, ticket + 1) !== ticket) continue;
    run(ticket >> 16, ticket & 0xff);
    Atomics.add(board, DONE, 1);
  }
}

/** Returns once every part of the step is done, by this thread or by helpers. */
export function shareOut(board: Board, step: number, parts: number, run: (step: number, part: number) => void): void {
  Atomics.store(board, DONE, 0);
  Atomics.store(board, TICKET, (step << 16) | (parts << 8));
  Atomics.notify(board, TICKET);
  takeParts(board, run);
  while (Atomics.load(board, DONE) < parts);
}

/** Takes parts until dismissed. */
export function help(board: Board, run: (step: number, part: number) => void): void {
  for (let ticket = takeParts(board, run); ticket !== DISMISSED; ticket = takeParts(board, run)) {
    for (let spin = 0; spin < SPINS && Atomics.load(board, TICKET) === ticket; spin++);
    Atomics.wait(board, TICKET, ticket);
  }
}

export function dismiss(board: Board): void {
  Atomics.store(board, TICKET, DISMISSED);
  Atomics.notify(board, TICKET);
}

export function reopen(board: Board): void {
  Atomics.store(board, TICKET, 0);
}
