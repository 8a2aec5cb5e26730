import type { ComponentProps, ReactNode } from 'react';
import './button.css';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
}

export function Button({ variant = 'secondary', className = '', ...props }: ButtonProps): ReactNode {
  return <button type="button" className={`button button-${variant} ${className}`} {...props} />;
}
