/** Sentences that order steps. `<` stands for the steps that come earlier, and `>` for those that come later. */
const WORDINGS = [
  // Ours.
  "< must precede >",
  "< has to be over before > can start",
  "finish < before starting >",
  "> must follow <",
  "> cannot begin until the end of <",
  "before starting >, complete <",
  // The original benchmark's eight others.
  "upon completing <, proceed to >",
  "after <, > should commence",
  "prioritize < before advancing to >",
  "< is a prerequisite for >",
  "initiate > subsequent to <",
  "ensure < is done before >",
  "sequence the tasks: firstly <, then >",
  "> follows the completion of <",
  // Its dialect version, which also drops the word "step".
  "you gotta deal with < before hittin['’]? the >",
  // What people write by hand.
  "< (?:precedes|comes before|must (?:come|be done|be completed|be finished) before) >",
  "> (?:follows|comes after|depends on|must (?:come|be done) after) <",
];

// The shortest list that fits, since the comma in "after step 1, step 2 …" ends one.
const STEPS = String.raw`(?:steps? )?\d+(?:(?:,| and|, and) (?:step )?\d+)*?`;

const PATTERNS = WORDINGS.map((wording) => {
  const source = wording.replace(/[<>]/g, (side) => `(?<${side === "<" ? "earlier" : "later"}>${STEPS})`);
  return new RegExp(`^(?:[-*•] )?${source} ?\\.?$`, "i");
});

/** Room for a list of all the steps that a plan may have. */
const MAX_LENGTH = 12_000;

/** Pairs of an earlier and a later step, if the line is such a sentence. */
export function readRule(line: string): (readonly [string, string])[] | undefined {
  if (line.length > MAX_LENGTH) return undefined;
  const sentence = line.replace(/\s+/g, " ");
  for (const pattern of PATTERNS) {
    const { earlier, later } = pattern.exec(sentence)?.groups ?? {};
    if (earlier === undefined) continue;
    const followers = later!.match(/\d+/g)!;
    return earlier.match(/\d+/g)!.flatMap((step) => followers.map((follower) => [step, follower] as const));
  }
  return undefined;
}
