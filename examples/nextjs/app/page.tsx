"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";

// On the server a2a-team is not bundled, so its hooks would get another copy of React than Next.js renders with.
const Chat = dynamic(async () => (await import("./chat")).Chat, { ssr: false });

export default function Page(): ReactNode {
  return (
    <main>
      <h1>Order desk</h1>
      <Chat />
    </main>
  );
}
