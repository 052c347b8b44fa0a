import { WorkflowExecutionAlreadyStartedError, WorkflowNotFoundError } from "@temporalio/client";

// For `.catch`: the answers of Temporal's that are no fault.

export function ifNotFound(error: unknown): undefined {
  if (error instanceof WorkflowNotFoundError) return undefined;
  throw error;
}

export function ifAlreadyStarted(error: unknown): false {
  if (error instanceof WorkflowExecutionAlreadyStartedError) return false;
  throw error;
}
