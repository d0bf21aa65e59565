/**
 * Each family's question, answered by trying everything. It reads the written state and shares no code with the
 * families. Each function lists every candidate answer, and whether it is right.
 */

function* choices(options) {
  if (options.length === 0) yield [];
  else for (const first of options[0]) for (const rest of choices(options.slice(1))) yield [first, ...rest];
}

function* subsets(items) {
  for (const taken of choices(items.map(() => [true, false]))) yield items.filter((_, index) => taken[index]);
}

const namesIn = (text) => text.match(/[a-z]/g) ?? [];
const differ = (items) => new Set(items).size === items.length;

export const BRUTE_FORCE = {
  *matching(text) {
    for (const picked of choices(text.split(";").map(namesIn))) yield [picked, differ(picked)];
  },

  *maze(text) {
    const [[start, exit], ...rooms] = text.split(";").map(namesIn);
    const hasDoor = (from, to) => rooms.some(([room, ...doors]) => room === from && doors.includes(to));
    function* extend(route) {
      for (const room of new Set(namesIn(text))) {
        if (route.includes(room)) continue;
        const isOpen = hasDoor(route.at(-1), room);
        yield [[...route, room], isOpen && room === exit];
        if (isOpen && room !== exit) yield* extend([...route, room]);
      }
    }
    yield* extend([start]);
  },

  *parity(text) {
    const names = [...new Set(namesIn(text))];
    for (const values of choices(names.map(() => ["T", "F"]))) {
      const filled = text.replace(/[a-z]/g, (name) => values[names.indexOf(name)]);
      yield [
        names.map((name, index) => `${name} ${values[index]}`),
        !/T = F|F = T|T != T|F != F/.test(filled),
      ];
    }
  },

  *colouring(text) {
    const rows = text.split(";");
    const names = rows.map((row) => namesIn(row)[0]);
    for (const colours of choices(rows.map((row) => row.match(/\d/g)))) {
      const clashes = rows.some((row, index) =>
        namesIn(row)
          .slice(1)
          .some((other) => colours[names.indexOf(other)] === colours[index]),
      );
      yield [names.map((name, index) => `${name} ${colours[index]}`), !clashes];
    }
  },

  *"subset-sum"(text) {
    for (const chosen of subsets([...text.matchAll(/([a-z]) (\d+)/g)])) {
      const total = chosen.reduce((sum, [, , weight]) => sum + Number(weight), 0);
      yield [chosen.map(([, name]) => name), total === parseInt(text)];
    }
  },

  *interleaving(text) {
    const [merged, first, second] = text.split(/[:;]/).map(namesIn);
    for (const origins of choices(merged.map(() => ["T", "F"]))) {
      const from = (origin) => merged.filter((_, index) => origins[index] === origin).join();
      yield [
        merged.map((name, index) => `${name} ${origins[index]}`),
        from("T") === first.join() && from("F") === second.join(),
      ];
    }
  },

  *"exact-cover"(text) {
    const sets = text.split(";").map(namesIn);
    for (const chosen of subsets(sets)) {
      const isSkipped = (set, place) =>
        sets.slice(0, place).some((earlier) => chosen.includes(earlier) && !differ([...earlier, ...set]));
      // No answer can say that a skipped set is chosen.
      if (!differ(chosen.flat())) continue;
      yield [
        sets
          .filter((set, place) => !isSkipped(set, place))
          .map((set) => `${set[0]} ${chosen.includes(set) ? "T" : "F"}`),
        chosen.flat().length === new Set(sets.flat()).size,
      ];
    }
  },

  /** Only the first state says which names are options. */
  *notations(text, first = text) {
    const second = first.match(/v\d|[a-z\d]/g)[1];
    const option = [/v\d/g, /\b[a-z]\b/g, /\b\d/g].find((kind) => second.match(kind));
    const groups = text.split(/ [;&] /);
    const labels = groups.map((group) => group.match(/^\w+ /)?.[0] ?? "");
    for (const picked of choices(groups.map((group) => group.match(option)))) {
      const items = picked.map((name, index) => (labels[index].match(option) ? "" : labels[index]) + name);
      yield [items, differ(picked)];
    }
  },

  *futoshiki(text) {
    const signs = text.match(/[<>]/g) ?? [];
    for (const digits of choices(text.split(/[<>]/).map((cell) => cell.match(/\d/g)))) {
      const holds = signs.every((sign, index) => (sign === "<") === digits[index] < digits[index + 1]);
      yield [digits, holds && differ(digits)];
    }
  },

  *pairing(text) {
    for (const chosen of subsets(text.split(";").map(namesIn))) {
      yield [chosen.map((pair) => pair.join(" ")), chosen.length === parseInt(text) && differ(chosen.flat())];
    }
  },
};
