import { Component, type ReactNode } from "react";
import { Failed } from "../components/states";
import { forgetScreen } from "../state/kept";

/** Keeps a screen that throws from taking the window with it. */
export class Boundary extends Component<{ screen: string; children: ReactNode }, { error?: unknown }> {
  state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  /** What was kept may be the cause, and would be so again at every launch. */
  componentDidCatch(): void {
    forgetScreen(this.props.screen);
  }

  render(): ReactNode {
    if (this.state.error === undefined) return this.props.children;
    return <Failed error={this.state.error} retry={() => this.setState({ error: undefined })} />;
  }
}
