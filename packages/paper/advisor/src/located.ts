import { InputError } from "@crosstrain/core";

/** Runs a job, and opens the message of any `InputError` with the place that it is about. */
export function located<T>(place: string, job: () => T): T {
  try {
    return job();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${place}: ${error.message}`) : error;
  }
}
