import type { ReactNode } from "react";
import { ProxyField, TestField } from "./connection";
import { Group } from "./fields";

export default function HermesSettings(): ReactNode {
  return (
    <Group>
      <ProxyField service="hermes" />
      <TestField service="hermes" />
    </Group>
  );
}
