/** What the reasons of any task that asks for a final answer mean. The codes are stable; the sentences may be reworded. */
export const ANSWER_REASONS: Readonly<Record<string, string>> = {
  correct: "Full marks.",
  completion_too_long: "The completion passes the limit on its length.",

  no_answer: "There is no answer in tags or a box in the model's reply.",
  unclosed_think: "The reasoning never closes, and no answer comes before it.",
  unclosed_answer: "The last answer tag or box never closes.",
  empty_answer: "The only answer tags or boxes hold nothing.",
  answer_too_long: "The answer passes the limit on its length.",
  several_answers: "The answer holds more than one value, such as a list, a range or a hedge.",
  withdrawn_answer: "The answer is taken back, and no other is marked.",
  bad_format: "The answer cannot be read as the kind of value that was asked for.",
  wrong_answer: "The answer is well formed, but wrong.",

  scorer_out_of_time: "The task's own scorer passed its limit on time with this reply.",
  scorer_out_of_memory: "The task's own scorer passed its limit on memory with this reply.",
  scorer_crashed: "The task's own scorer ended its process with this reply.",
};
