import type { ReactNode } from "react";
import { ProxyField, TestField } from "../settings/connection";
import { Group } from "../settings/fields";

export default function FeishuSettings(): ReactNode {
  return (
    <Group>
      <ProxyField service="feishu" />
      <TestField service="feishu" />
    </Group>
  );
}
