import { CircleAlert, CircleCheck, CircleDashed, CircleMinus, X } from "lucide-react";
import type { ReactNode } from "react";
import { useMeaning } from "../language/errors.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { IconButton } from "../ui/icon-button.tsx";
import type { Look } from "../ui/state-marks.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { MAX_DOCUMENT_BYTES, send, type Upload, uploads } from "./uploads.ts";

const SAVED = { icon: CircleCheck, tone: "text-success" };
const FAILED = { icon: CircleAlert, tone: "text-error" };

const LOOKS: Record<Upload["state"], Look> = {
  waiting: { icon: CircleDashed, tone: "text-muted" },
  skipped: { icon: CircleMinus, tone: "text-muted" },
  added: SAVED,
  replaced: SAVED,
  exists: FAILED,
  tooLarge: FAILED,
  interrupted: FAILED,
  refused: FAILED,
};

/** Sends a file again: over the one of its name if that was in the way. */
const again = (upload: Upload): Upload => ({ ...upload, replace: upload.replace || upload.state === "exists" });

export function UploadList(): ReactNode {
  const t = useText();
  const all = uploads.useValue();
  if (all.length === 0) return null;
  const failed = all.filter(({ state }) => LOOKS[state] === FAILED);
  const saved = all.filter(({ state }) => LOOKS[state] === SAVED).length;
  const done = all.filter(({ state }) => state !== "waiting").length;
  const isBusy = done < all.length;
  const forAll = (state: Upload["state"], label: string): ReactNode => {
    const some = failed.filter((one) => one.state === state && one.file);
    return (
      some.length > 1 && (
        <button type="button" className="btn plain btn-sm" onClick={() => send(some.map(again))}>
          {label} ({some.length})
        </button>
      )
    );
  };
  return (
    <div className="panel flex max-h-96 flex-col">
      <div className="flex min-h-13 shrink-0 flex-wrap items-center justify-end gap-2 py-2 pr-2 pl-4">
        <p role="status" className="grow font-semibold">
          {isBusy ? t.uploading(done, all.length) : t.uploadsDone(saved, failed.length)}
        </p>
        {forAll("exists", t.replaceAll)}
        {forAll("interrupted", t.retry)}
        {!isBusy && <IconButton icon={X} label={t.clearUploads} onClick={() => uploads.set([])} />}
      </div>
      <div
        role="progressbar"
        aria-label={t.uploads}
        aria-valuenow={done}
        aria-valuemax={all.length}
        className={`mb-2 shrink-0 bg-base-300 ${isBusy ? "h-1" : "h-px"}`}
      >
        {isBusy && (
          <div
            className="h-full min-w-2 bg-primary transition-[width]"
            style={{ width: `${(100 * done) / all.length}%` }}
          />
        )}
      </div>
      <VirtualList
        label={t.uploads}
        items={[...failed, ...all.filter(({ state }) => LOOKS[state] !== FAILED)]}
        rowPx={32}
      >
        {(upload) => <UploadRow upload={upload} />}
      </VirtualList>
    </div>
  );
}

function UploadRow({ upload }: { upload: Upload }): ReactNode {
  const t = useText();
  const format = useFormat();
  const meaningOf = useMeaning();
  const { name, state, error, file } = upload;
  const { icon: Icon, tone } = LOOKS[state];
  const outcome = state === "tooLarge" ? t.overLimit(format.bytes(MAX_DOCUMENT_BYTES)) : t.uploadStates[state];
  const action = file && { exists: t.replace, interrupted: t.retry }[state as string];
  return (
    <div className="flex items-start gap-2.5 px-2 py-1.5 text-[13px]">
      <Icon className={`mt-0.5 ${tone}`} />
      <p className="min-w-0 grow">
        <span className="mr-2 font-medium">{name}</span>{" "}
        <span className="text-muted">{(error && meaningOf(error.code, error.message)) ?? outcome}</span>
        {error && <span className="block text-xs text-muted">{[error.message, error.hint].join(" ")}</span>}
      </p>
      {action && (
        <button
          type="button"
          aria-label={`${action}: ${name}`}
          className="btn plain -my-0.5 btn-xs"
          onClick={() => send([again(upload)])}
        >
          {action}
        </button>
      )}
    </div>
  );
}
