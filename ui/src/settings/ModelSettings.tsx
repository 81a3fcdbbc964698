import type { ReactNode } from "react";
import { ProxyField, TestField } from "./connection";
import { Group } from "./fields";

export default function ModelSettings(): ReactNode {
  return (
    <Group>
      <ProxyField service="model" />
      <TestField service="model" />
    </Group>
  );
}
