import '@vscode/codicons/dist/codicon.css';
import './base.css';
import './controls.css';
import { type ComponentChild, render } from 'preact';

export function mount(app: ComponentChild): void {
  const root = document.getElementById('root') as HTMLElement;
  keepFocus(root);
  render(app, root);
}

/**
 * A browser drops the focus when its element moves or goes, as rows do with every change. This gives it back to the
 * element, or else to the nearest ancestor that can take it, so that the keyboard carries on from where it was.
 */
function keepFocus(root: HTMLElement): void {
  let path: HTMLElement[] = [];
  root.addEventListener('focusin', (event) => {
    path = event.composedPath().filter((target) => target instanceof HTMLElement);
  });
  new MutationObserver((records) => {
    if (document.activeElement !== document.body || !document.hasFocus()) return;
    const removed = records.flatMap(({ removedNodes }) => [...removedNodes]);
    if (!removed.some((node) => path.includes(node as HTMLElement))) return;
    const [focused] = path;
    const heir = path.find((node) => node.isConnected && (node === focused || node.hasAttribute('tabindex')));
    heir?.focus({ preventScroll: true });
  }).observe(root, { childList: true, subtree: true });
}
