/** What the reasons of any task that asks for a final answer mean. The codes are stable; the sentences may be reworded. */
export const ANSWER_REASONS: Readonly<Record<string, string>> = {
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
};
