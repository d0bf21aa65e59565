import tasks from "../typescript-task/digit-sum.ts";

const ladder = [3, 4, 5, 6, 7, 8, 9].map((digits) => ({ number: [10 ** (digits - 1), 10 ** digits - 1] }));

export default [{ ...tasks[0], ladder }];
