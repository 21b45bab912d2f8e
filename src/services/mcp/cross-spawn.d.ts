/** Node's `spawn`, which on Windows also starts `npm` and other `.cmd` files. */
declare module "cross-spawn" {
  import type { spawn } from "node:child_process";

  const crossSpawn: typeof spawn;
  export default crossSpawn;
}
