/** What the reasons of any trace mean. */
export const TRACE_REASONS: Readonly<Record<string, string>> = {
  unterminated: "The trace is solved, but stops before its ending, so it gets no bonus.",
  extra_text: "The trace is solved, but goes on with more than its ending, so it gets no bonus.",
  unfinished: "The trace is true so far, but stops before the goal.",
  illegal_step: "This step cannot be taken from the current state.",
  missing_eval: "A step is not followed by its evaluation.",
  wrong_eval: "The evaluation is not what the step gives.",
  wrong_state: "This is not the state that the search is in.",
  backtrack_at_root: "There is no step to take back.",
  over_budget: "The backtracks pass the budget.",
  ended_unsolved: "The trace ends before it reaches the goal.",
  unexpected_token: "A marker that can stand here was expected.",
  wrong_bookkeeping: "In strict mode, a goal, budget or result is false, missing or out of order.",
  too_long: "The trace is still unsettled at the limit on its length.",
};
