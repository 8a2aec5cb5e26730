import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { PleatError } from '../../shared/errors.ts';
import { Button } from '../ui/Button.tsx';
import { report } from '../ui/notices.ts';

interface Props {
  /** What could not be shown, to begin a sentence. */
  subject: string;
  /** For a part that floats: puts it away, where the others leave a message in their place. */
  onClose?: () => void;
  children: ReactNode;
}

/** Keeps a fault in drawing to its own part of the window. Drafts live outside React, so they outlast it. */
export class Boundary extends Component<Props, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override componentDidCatch(error: Error): void {
    const { subject, onClose } = this.props;
    if (!onClose) return;
    onClose();
    report(new PleatError('internal', `${subject} could not be shown. Your draft is safe.`, String(error)));
  }

  override render(): ReactNode {
    const { subject, onClose, children } = this.props;
    const { error } = this.state;
    if (!error) return children;
    if (onClose) return null;
    return (
      <div className="empty failure" role="alert">
        <CircleAlert size={28} />
        <h1>{subject} could not be shown</h1>
        <p>This is a fault in Pleat. Your conversations and your draft are safe.</p>
        <div>
          <Button variant="primary" onClick={() => this.setState({ error: null })}>
            Try again
          </Button>
          <Button onClick={() => location.reload()}>Reload the window</Button>
        </div>
        <code>{String(error)}</code>
      </div>
    );
  }
}
