import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { type Delivery, signStandard, TOLERANCE_MS, verifyGithub, verifyStandard } from "./webhook-signatures.ts";

const SECRET = `whsec_${Buffer.alloc(24, 0xfb).toString("base64")}`;
const BODY = '{ "note": "환불" }';

function delivery(headers: Record<string, string>, body: string): Delivery {
  return { header: (name) => headers[name], body: Buffer.from(body) };
}

test("the Standard Webhooks library accepts what is signed here", () => {
  expect(new Webhook(SECRET).verify(BODY, signStandard(SECRET, "msg_1", BODY))).toEqual({ note: "환불" });
});

test("what that library signs is accepted for five minutes either way", () => {
  const at = 1_800_000_000_000;
  const signature = new Webhook(SECRET).sign("msg_1", new Date(at), BODY);
  const headers = { "webhook-id": "msg_1", "webhook-timestamp": `${at / 1000}`, "webhook-signature": signature };
  const verify = (lateMs: number) => verifyStandard(SECRET, delivery(headers, BODY), at + lateMs);
  expect([verify(TOLERANCE_MS), verify(-TOLERANCE_MS)]).toEqual([{ id: "msg_1" }, { id: "msg_1" }]);
  expect(verify(TOLERANCE_MS + 1)).toEqual({ refusal: expect.stringContaining("5 minutes behind") });
  expect(verify(-TOLERANCE_MS - 1)).toEqual({ refusal: expect.stringContaining("5 minutes ahead") });
});

test("the example in GitHub's documentation is accepted, and no other body", () => {
  const headers = { "x-hub-signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17" };
  const verify = (body: string) => verifyGithub("It's a Secret to Everybody", delivery(headers, body));
  expect(verify("Hello, World!")).toHaveProperty("id");
  expect(verify("Hello, World!\n")).toHaveProperty("refusal");
});
