import { Component, type ReactNode } from "react";

/** Shows `instead` if its children cannot be rendered, so that the rest of the page stays. */
export class OrElse extends Component<{ instead: ReactNode; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? this.props.instead : this.props.children;
  }
}
