// Echoes after 200 ms, holding its slot all the while.

import { setTimeout as sleep } from "node:timers/promises";

export default (task) => sleep(200, task.input.text);
