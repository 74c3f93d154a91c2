import { useState } from "react";
import type { Story } from "../api/types";
import { Check } from "../ui/Field";

/** It is in neither the address nor storage, so that no link, reload or Back shows a secret. */
export function useSpoilers(story: Story) {
  const [spoilers, setSpoilers] = useState(false);
  const spoilerSwitch = story.scenario && (
    <div className="quiet">
      <Check label="Show spoilers" checked={spoilers} onChange={setSpoilers} />
    </div>
  );
  return { spoilers, spoilerSwitch };
}
