import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Writes NAME.pem and NAME.key into `dir`. Without `by`, the certificate is an authority. */
export function certificate(dir: string, name: string, options: { by?: string; address?: string; cn?: string } = {}) {
  const { by, address = "127.0.0.1", cn = name } = options;
  const signed = ["-CA", `${by}.pem`, "-CAkey", `${by}.key`, "-addext", "basicConstraints=CA:FALSE"];
  execFileSync(
    "openssl",
    [
      ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "2"],
      ...["-subj", `/CN=${cn}`, "-keyout", `${name}.key`, "-out", `${name}.pem`],
      ...(by ? [...signed, "-addext", `subjectAltName=IP:${address},DNS:localhost`] : []),
    ],
    { cwd: dir, stdio: "pipe" },
  );
  const read = (extension: string) => readFileSync(join(dir, `${name}.${extension}`), "utf8");
  return { cert: read("pem"), key: read("key") };
}
