import { type NextRequest, NextResponse } from "next/server";

/** Gives each browser a cookie that its scripts cannot read and that other sites cannot post with. */
export function proxy(request: NextRequest): NextResponse {
  const response = NextResponse.next();
  if (!request.cookies.has("visitor")) {
    const secure = request.nextUrl.protocol === "https:";
    response.cookies.set("visitor", crypto.randomUUID(), { httpOnly: true, sameSite: "lax", secure });
  }
  return response;
}

export const config = { matcher: "/" };
