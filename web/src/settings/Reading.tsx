import { useLayoutEffect } from "react";
import { Prose } from "../prose/Prose";
import { Choices } from "../ui/Choices";
import { useStored } from "../ui/stored";

const SIZES = [
  { value: "small", label: "Small" },
  { value: "", label: "Medium" },
  { value: "large", label: "Large" },
];
const FACES = [
  { value: "", label: "Serif" },
  { value: "sans", label: "Sans" },
];
const SAMPLE = '*She turns the page toward the lamp.* "Can you read it now?"';

/** Puts this device's choices where the tokens can see them. */
export function useReadingChoices(): void {
  const [size] = useStored("size");
  const [face] = useStored("face");
  useLayoutEffect(() => {
    Object.assign(document.documentElement.dataset, { size, face });
  }, [size, face]);
}

export function Reading() {
  const [size, setSize] = useStored("size");
  const [face, setFace] = useStored("face");
  return (
    <section className="stack">
      <div>
        <h2>Reading</h2>
        <p className="quiet">For this device. Light and dark follow its system.</p>
      </div>
      <div className="fields">
        <Choices label="Text size" options={SIZES} value={size} onChange={setSize} />
        <Choices label="Typeface" options={FACES} value={face} onChange={setFace} />
      </div>
      <Prose text={SAMPLE} />
    </section>
  );
}
