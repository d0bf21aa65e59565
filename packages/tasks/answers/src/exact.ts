import { accept, findReply, peelMarkup, reject, type Scorer } from "@crosstrain/core";
import { judgeReply } from "./final-answer.ts";
import { badTruth } from "./bad-truth.ts";

const FORMAT = { verbatim: true, maxLength: 100_000 };

const normalised = (text: string): string => text.normalize("NFC").replaceAll("\r\n", "\n").trim();

export const exact: Scorer = {
  id: "answer/exact",
  score(groundTruth, completion, options) {
    const truth = normalised(groundTruth);
    if (truth === "") throw badTruth(exact, groundTruth, "it is empty");
    // First, since the text that is asked for may itself look like a tag or a cue.
    const reply = findReply(completion);
    const whole = normalised(reply.text);
    if (whole === truth || normalised(completion) === truth) return accept(completion.length);
    return judgeReply(completion, options, FORMAT, (answer) => {
      const text = normalised(answer.text);
      // Markup inside a mark is dressing. In a bare reply, a full stop or a quotation mark is a difference.
      const isRight = text === truth || (text !== whole && peelMarkup({ text, start: 0 }).text === truth);
      return isRight ? accept(answer.end) : reject("wrong_answer", answer.start);
    });
  },
};
