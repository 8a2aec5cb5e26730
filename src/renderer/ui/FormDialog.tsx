import type { ComponentProps, ReactNode } from 'react';
import { closeDialog } from '../dialogs.ts';
import { Dialog } from './Dialog.tsx';
import { Form } from './Form.tsx';

type Props = Omit<ComponentProps<typeof Form>, 'onDone' | 'onCancel'> & { title: string };

/** A dialog that is one form, and closes when that is done or cancelled. */
export function FormDialog({ title, ...form }: Props): ReactNode {
  return (
    <Dialog title={title} onClose={closeDialog}>
      <Form {...form} onDone={closeDialog} onCancel={closeDialog} />
    </Dialog>
  );
}
