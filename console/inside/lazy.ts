/** What other parts of the page hook in. None of it is part of the first load. */

import { lazy } from "react";

export const BoardView = lazy(async () => ({ default: (await import("../board/board.tsx")).BoardView }));
export const PromptDialog = lazy(async () => ({ default: (await import("./prompt-dialog.tsx")).PromptDialog }));
export const RunActions = lazy(async () => ({ default: (await import("./run-actions.tsx")).RunActions }));
