/**
 * Node's flags for a process that mostly waits. Left to itself, V8 keeps tens of megabytes for new objects in each thread, and lets
 * a heap grow to four times what is in use before it collects. Neither flag limits how much can be in use.
 */
export const SMALL_HEAP = ["--max-semi-space-size=4", "--heap-growing-percent=25"];
