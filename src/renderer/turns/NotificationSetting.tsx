import { type ReactNode, useState } from 'react';
import { changeSettings } from '../settings/settings.ts';
import { SwitchSetting } from '../settings/SwitchSetting.tsx';
import { Button } from '../ui/Button.tsx';

export function NotificationSetting({ isOn }: { isOn: boolean }): ReactNode {
  const [permission, setPermission] = useState(Notification.permission);
  return (
    <SwitchSetting
      label="Tell me when a reply ends out of sight"
      hint="Or when a tool needs approval. A notification names the conversation, and shows none of its text."
      isOn={isOn}
      onSave={(notifications) => changeSettings(() => ({ notifications }))}
    >
      {/* A browser asks only after a click. */}
      {isOn && permission === 'default' && (
        <Button onClick={() => void Notification.requestPermission().then(setPermission)}>Allow in this browser</Button>
      )}
    </SwitchSetting>
  );
}
