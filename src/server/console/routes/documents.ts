import type { TaskFile } from "../../../core/agent/content.ts";
import type { Viewer } from "../../../core/agent/define-agent.ts";
import type { App } from "../../http/context.ts";
import { readBytes } from "../../http/read-bytes.ts";
import { type Authenticating, adminOf, viewerOf } from "../caller.ts";

export interface DocumentServices extends Authenticating {
  upload(agent: string, file: Pick<TaskFile, "name" | "bytes">, viewer: Viewer): Promise<void>;
}

export function documentRoutes(app: App, services: DocumentServices): void {
  app.put("/api/agents/:agent/documents", async (c) => {
    const viewer = viewerOf(await adminOf(c, services, "add documents"));
    const name = c.req.query("name") ?? "";
    await services.upload(c.req.param("agent"), { name, bytes: await readBytes(c) }, viewer);
    return c.json({ name });
  });
}
