import type { ReactNode } from "react";
import { useRoute } from "../state/route";
import { useKept } from "../state/kept";
import { NewResearch } from "./form/NewResearch";
import { Library } from "./library/Library";
import type { Panel } from "./panel/SidePanel";
import { TaskView } from "./TaskView";

/** The library beside the form or an open task. A report gets the library's room where the window is narrow. */
export default function ResearchScreen(): ReactNode {
  const { item } = useRoute();
  const [, task, changed] = /^(\d+)(?::diff:(\d+))?$/.exec(item ?? "") ?? [];
  const id = task ? Number(task) : null;
  const [libraryHidden, setLibraryHidden] = useKept("research.library_hidden", false);
  const [panel, setPanel] = useKept<{ id: number; shown: Panel | null } | null>("research.panel", null);
  const chosen = panel?.id === id ? panel.shown : undefined;

  let room = "";
  if (id !== null) room = libraryHidden ? "hidden" : chosen ? "max-[1500px]:hidden" : "max-wide:hidden";
  return (
    <>
      <Library selected={id} className={room} />
      {id === null ? (
        <NewResearch offered={item?.startsWith("new:") ? item.slice("new:".length) : null} />
      ) : (
        <TaskView
          key={id}
          id={id}
          changed={changed ? Number(changed) : null}
          chosenPanel={chosen}
          onPanel={(shown) => setPanel(shown === undefined ? null : { id, shown })}
          onToggleLibrary={() => {
            setLibraryHidden(!libraryHidden && !chosen);
            if (chosen) setPanel({ id, shown: null });
          }}
        />
      )}
    </>
  );
}
