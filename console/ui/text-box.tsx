import type { ComponentProps, KeyboardEvent, ReactNode } from "react";

/** Safari ends the composition before it reports the key, and then tells it apart by this code alone. */
const KEY_TAKEN_BY_INPUT_METHOD = 229;

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  const composing = event.nativeEvent.isComposing || event.keyCode === KEY_TAKEN_BY_INPUT_METHOD;
  if (event.key !== "Enter" || event.shiftKey || composing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** Enter submits its form, unless it only finishes a Hangul syllable. */
export function TextBox({ className = "", ...rest }: ComponentProps<"textarea">): ReactNode {
  return (
    <textarea
      rows={2}
      enterKeyHint="send"
      onKeyDown={submitOnEnter}
      className={`field-sizing-content max-h-48 w-full resize-none max-lg:text-base ${className}`}
      {...rest}
    />
  );
}
