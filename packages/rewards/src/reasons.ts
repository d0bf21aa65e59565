/** What each verdict's `reason` means. The codes are stable; the sentences may be reworded. */
export const REASON_MEANINGS: Readonly<Record<string, string>> = {
  correct: "Full marks.",
  completion_too_long: "The completion passes the limit on its length.",

  no_answer: "There is no answer in tags or a box outside the reasoning.",
  unclosed_think: "The reasoning never closes, and no answer comes before it.",
  unclosed_answer: "The only answer tag or box never closes.",
  empty_answer: "The last answer tags or box hold nothing.",
  answer_too_long: "The answer passes the limit on its length.",
  several_answers: "The answer holds more than one value, such as a list, a range or a hedge.",
  bad_format: "The answer cannot be read as the kind of value that was asked for.",
  wrong_answer: "The answer is well formed, but wrong.",
  no_unit: "The duration has no unit.",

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
