import { lazy, Suspense } from "react";
import type { Picture } from "../api/types";
import "./frames.css";

const Framed = lazy(() => import("./Framed"));

/** A frame has one size from the order to the picture, so the text below it stays put. */
export function Frames({ pictures }: { pictures: Picture[] }) {
  return pictures.map((picture) => (
    <div key={picture.id} className="picture-frame">
      <Suspense>
        <Framed picture={picture} />
      </Suspense>
    </div>
  ));
}
