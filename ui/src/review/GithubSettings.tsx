import type { ReactNode } from "react";
import { ProxyField, TestField } from "../settings/connection";
import { Group } from "../settings/fields";

export default function GithubSettings(): ReactNode {
  return (
    <Group>
      <ProxyField service="github" />
      <TestField service="github" />
    </Group>
  );
}
