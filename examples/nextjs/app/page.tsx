"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";

// The conversation is kept in the tab's storage, which the server does not have.
const Chat = dynamic(async () => (await import("./chat")).Chat, { ssr: false });

export default function Page(): ReactNode {
  return (
    <main>
      <h1>Order desk</h1>
      <Chat />
    </main>
  );
}
