import { X } from "lucide-react";

export function PanelBar({ title, onClose }: { title: string; onClose: () => void }) {
  return (
    <header className="bar">
      <h2 className="grow one-line">{title}</h2>
      <CloseButton onClose={onClose} />
    </header>
  );
}

export function CloseButton({ onClose }: { onClose: () => void }) {
  return (
    <button type="button" className="button plain" aria-label="Close" onClick={onClose}>
      <X />
    </button>
  );
}
