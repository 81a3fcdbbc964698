import { QueryObserver } from "@tanstack/react-query";
import { expect, test, vi } from "vitest";
import { queries, refetchAffected } from "./queries";

test.each(["answers", "fails"])("a change during a first fetch that then %s is not missed", async (ending) => {
  let stored = "running";
  let calls = 0;
  const observer = new QueryObserver(queries, {
    queryKey: ["review", 1, ending],
    queryFn: async () => {
      const read = stored;
      calls += 1;
      await new Promise((done) => setTimeout(done, 10));
      if (read === "running" && ending === "fails") throw new Error("not there yet");
      return read;
    },
  });
  const stop = observer.subscribe(() => undefined);
  stored = "done";
  refetchAffected([{ topic: "review", item: 1 }]);
  refetchAffected([{ topic: "review", item: 1 }]);
  await vi.waitFor(() => expect(observer.getCurrentResult().data).toBe("done"));
  expect(calls).toBe(2);
  stop();
});
