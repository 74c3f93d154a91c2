import type { CSSProperties } from "react";
import "./characters.css";

export type Person = { id: string; name: string; has_portrait?: boolean };

/** A character's one hue, the same in every story and on every device. */
export function hueOf({ id }: Person): CSSProperties {
  const hue = [...id].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  return { "--hue": hue } as CSSProperties;
}

function initials(name: string): string {
  const letters = name.split(/\s+/).flatMap((word) => word.match(/[\p{L}\p{N}]\p{M}*/u) ?? []);
  return letters.slice(0, 2).join("").toUpperCase() || ([...name][0] ?? "");
}

export function Avatar({ person, size }: { person: Person; size: "small" | "medium" | "large" }) {
  const className = `avatar avatar-${size}`;
  if (person.has_portrait) {
    const address = `/api/v1/characters/${person.id}/portrait`;
    return <img className={className} src={address} alt="" loading="lazy" draggable={false} />;
  }
  return (
    <span className={`${className} who washed`} style={hueOf(person)} aria-hidden>
      {initials(person.name)}
    </span>
  );
}
