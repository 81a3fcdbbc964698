import type { ReactNode } from "react";
import { ProxyField, TestField } from "./connection";
import { Group } from "./fields";

export default function SearchSettings(): ReactNode {
  return (
    <Group>
      <ProxyField service="search" />
      <TestField service="search" />
    </Group>
  );
}
