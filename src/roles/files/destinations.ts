import { closedPlace } from "../../services/files/file-store.ts";
import type { Audience } from "../permissions/audience.ts";
import { audienceOf, readableBy } from "../permissions/readers.ts";
import type { Session } from "./session.ts";
import { follow } from "./write.ts";

/** Who could read a file at each of these paths. Throws for one that the person could not, whatever is there now. */
export async function audiencesAt({ task, readers, step }: Session, paths: readonly string[]): Promise<Audience[]> {
  if (!readers) return paths.map(() => []);
  const isReadable = readableBy(readers, task.groups);
  for (const path of paths) if (!isReadable(path)) throw closedPlace(path);
  return step("look at who can read there", async (store) => {
    const audiences: Audience[] = [];
    for (const path of paths) {
      // Behind a link, the file is read by the name of the place where it really lies.
      const { folder, missing, existing } = await follow(store, path.split("/"));
      const { alias, path: reached } = existing ?? folder;
      const real = [alias ?? reached, ...missing].filter(Boolean).join("/");
      if (!isReadable(real)) throw closedPlace(path);
      audiences.push(audienceOf(readers, [real]));
    }
    return audiences;
  });
}
