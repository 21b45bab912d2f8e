import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { localServer } from "./local-server.ts";

/** An `oidc` client's settings, and the headers of a person with these claims. */
export async function issuer() {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const url = await localServer(async () => Response.json({ keys: [await exportJWK(publicKey)] }));
  const bearer = async (claims: object) => {
    const token = new SignJWT({ iss: url, aud: "team", ...claims }).setProtectedHeader({ alg: "ES256" });
    return { authorization: `Bearer ${await token.setExpirationTime("5m").sign(privateKey)}` };
  };
  return { oidc: { issuer: url, jwks: url, audience: "team" }, bearer };
}
