import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { ThumbsDown, ThumbsUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { MAX_NOTE_CHARS, RATINGS, type Rating } from "../../src/core/task/rating.ts";
import { useText } from "../language/text.ts";
import { read, request } from "../shell/api.ts";
import { Problem } from "../ui/notices.tsx";
import { TextBox } from "../ui/text-box.tsx";

const THUMBS = { up: ThumbsUp, down: ThumbsDown };

/** Two buttons in its parent's row, and after a thumb down a form in a row of its own. */
export function Rate({ run }: { run: string }): ReactNode {
  const t = useText();
  const queries = useQueryClient();
  const path = `runs/${run}/rating`;
  const { data } = useQuery({ queryKey: [path], queryFn: () => read<Rating | null>(path) });
  const [typed, setTyped] = useState<string>();
  const rate = useMutation({
    async mutationFn(given: { rating: Rating["rating"]; note?: string | undefined }) {
      const init = { method: "PUT", body: new Blob([JSON.stringify(given)], { type: "application/json" }) };
      const stored = await (await request(path, init)).json();
      await queries.cancelQueries({ queryKey: [path] });
      queries.setQueryData([path], stored);
    },
  });
  const note = typed ?? data?.note ?? "";
  const isSaved = note.trim() === (data?.note ?? "");
  return (
    <>
      {RATINGS.map((rating) => {
        const Thumb = THUMBS[rating];
        return (
          <button
            key={rating}
            type="button"
            aria-label={t.rateAs[rating]}
            title={t.rateAs[rating]}
            aria-pressed={data?.rating === rating}
            onClick={() => data?.rating !== rating && rate.mutate({ rating })}
            className="btn btn-square btn-ghost text-muted btn-sm aria-pressed:border-transparent aria-pressed:bg-primary/10 aria-pressed:text-primary"
          >
            <Thumb />
          </button>
        );
      })}
      {data?.rating === "down" && (
        <form
          className="order-last mx-2 mt-2 grid basis-full grid-cols-[minmax(0,1fr)_auto] items-center gap-x-3 gap-y-2"
          onSubmit={(event) => {
            event.preventDefault();
            rate.mutate({ rating: "down", note: note.trim() || undefined });
          }}
        >
          <TextBox
            aria-label={t.ratingNote}
            placeholder={t.ratingNote}
            maxLength={MAX_NOTE_CHARS}
            value={note}
            onChange={(event) => setTyped(event.target.value)}
            className="textarea col-span-2 min-h-16 text-[13px]"
          />
          <p className="text-xs text-muted">{t.ratingNoteHint}</p>
          <button type="submit" aria-live="polite" className="btn plain btn-sm">
            {isSaved && note ? t.noteSaved : t.saveNote}
          </button>
        </form>
      )}
      {rate.error && (
        <div className="order-last mx-2 mt-2 basis-full">
          <Problem error={rate.error} />
        </div>
      )}
    </>
  );
}
