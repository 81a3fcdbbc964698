/** Which files are viewed, and which are folded. A viewed file is folded until the user opens it. */
import { useMemo } from "react";
import { call } from "../../backend/ipc";
import type { FileMark } from "../../backend/types/review/FileMark";
import { useKept } from "../../state/kept";
import { queries } from "../../state/queries";

export interface Marks {
  byPath: ReadonlyMap<string, FileMark>;
  folded: ReadonlySet<string>;
  toggleFold: (path: string) => void;
  setViewed: (path: string, viewed: boolean) => Promise<void>;
}

const NONE: string[] = [];

export function useMarks(id: number, files: FileMark[] | undefined): Marks {
  const [toggled, setToggled] = useKept(`review.${id}.folded`, NONE);
  const byPath = useMemo(() => new Map(files?.map((file) => [file.path, file])), [files]);
  const folded = useMemo(() => {
    const paths = new Set(files?.filter(({ state }) => state === "viewed").map(({ path }) => path));
    for (const path of toggled) if (!paths.delete(path)) paths.add(path);
    return paths;
  }, [files, toggled]);
  const others = (path: string): string[] => toggled.filter((one) => one !== path);
  return {
    byPath,
    folded,
    toggleFold: (path) => setToggled(toggled.includes(path) ? others(path) : [...toggled, path]),
    async setViewed(path, viewed) {
      await call("review_mark_viewed", { id, path, viewed });
      // Whoever scrolls next must find the file folded already.
      await queries.refetchQueries({ queryKey: ["review", id, "worksheet"] });
      if (toggled.includes(path)) setToggled(others(path));
    },
  };
}
