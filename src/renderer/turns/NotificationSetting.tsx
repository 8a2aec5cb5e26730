import { type ReactNode, useState } from 'react';
import { changeSettings } from '../settings/settings.ts';
import { Button } from '../ui/Button.tsx';
import { Switch } from '../ui/Switch.tsx';

export function NotificationSetting({ isOn }: { isOn: boolean }): ReactNode {
  const [permission, setPermission] = useState(Notification.permission);
  return (
    <div>
      <Switch
        label="Tell me when a reply ends out of sight"
        isOn={isOn}
        onToggle={() => changeSettings(() => ({ notifications: !isOn }))}
      />
      <p className="hint">
        Or when a tool needs approval. A notification names the conversation, and shows none of its text.
      </p>
      {/* A browser asks only after a click. */}
      {isOn && permission === 'default' && (
        <Button onClick={() => void Notification.requestPermission().then(setPermission)}>Allow in this browser</Button>
      )}
    </div>
  );
}
