import { createHash } from "node:crypto";
import { cookies } from "next/headers";
import { team } from "../../../../lib/team";

export const maxDuration = 60;

/** Each browser sees only its own runs. With sign-in, return the user's id here. */
async function visitor(): Promise<string | undefined> {
  const cookie = (await cookies()).get("visitor")?.value;
  return cookie && `visitor-${createHash("sha256").update(cookie).digest("hex").slice(0, 32)}`;
}

const handler = team.handler({ path: "/api/agent", identify: visitor });

export { handler as DELETE, handler as GET, handler as POST };
