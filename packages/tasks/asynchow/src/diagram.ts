import type { Diagram } from "@crosstrain/core";
import type { Plan } from "./plan.ts";
import { criticalPath, finishTimes } from "./schedule.ts";
import { durationOfSeconds, durationText } from "./units.ts";

const terminal = (id: string): Diagram["nodes"][number] => ({ id, heading: id, marked: true });

export function planDiagram(plan: Plan): Diagram {
  const { steps, goal } = plan;
  const critical = criticalPath(plan);
  const path = ["START", ...critical.map(String), "END"];
  const awaited = new Set(steps.flatMap(({ after }) => after));
  const edge = (from: string, to: string): Diagram["edges"][number] => ({
    from,
    to,
    marked: path.includes(from) && path[path.indexOf(from) + 1] === to,
  });
  const shortest = durationText(durationOfSeconds(Math.max(...finishTimes(plan))));
  return {
    kind: "plan",
    title: goal ? `A plan to ${goal}` : `A plan of ${steps.length} steps`,
    note: `The critical path, ${critical.map((step) => step + 1).join(" → ")}, sets the shortest time: ${shortest}.`,
    nodes: [
      terminal("START"),
      ...steps.map(({ text, duration }, step) => ({
        id: String(step),
        heading: `Step ${step + 1}`,
        text,
        value: durationText(duration),
        marked: critical.includes(step),
      })),
      terminal("END"),
    ],
    edges: steps.flatMap(({ after }, step) => [
      ...(after.length > 0 ? after.map(String) : ["START"]).map((from) => edge(from, String(step))),
      ...(awaited.has(step) ? [] : [edge(String(step), "END")]),
    ]),
    legend: { marked: "Critical path", plain: "Must end before" },
  };
}
