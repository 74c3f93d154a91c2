import { type ScaleLinear, type ScaleTime, scaleLinear, scaleTime } from "d3-scale";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import "./charts.css";

type Scales = { x: ScaleTime<number, number>; y: ScaleLinear<number, number> };

type Props = {
  label: string;
  unit?: string;
  keys: { name: string; look: string }[];
  times: [first: number, last: number];
  values: [least: number, most: number];
  children: (scales: Scales) => ReactNode;
};

export const VALUE_TICKS = 4;
export const HOUR_MS = 3_600_000;

const EDGE = { top: 8, right: 8, bottom: 24, left: 40 };
const PIXELS_A_TICK = 110;
const PIXELS_A_LABEL = 56;

/** A key and two labelled axes, for any figures over time. */
export function Plot({ label, unit, keys, times, values, children }: Props) {
  const { ref, width, height } = useSize();
  const x = scaleTime(times, [EDGE.left, width - EDGE.right]);
  const y = scaleLinear(values, [height - EDGE.bottom, EDGE.top]).nice(VALUE_TICKS);
  return (
    <figure className="chart">
      <figcaption className="row quiet small">
        {unit && <span className="unit">{unit}</span>}
        {keys.map(({ name, look }) => (
          <span key={name} className={`key ${look}`}>
            {name}
          </span>
        ))}
      </figcaption>
      <svg ref={ref} role="img" aria-label={label}>
        {width > 0 && (
          <>
            {y.ticks(VALUE_TICKS).map((value) => (
              <g key={value} transform={`translate(0 ${y(value)})`}>
                <line x1={EDGE.left} x2={width - EDGE.right} />
                <text x={EDGE.left - 8} textAnchor="end" dominantBaseline="middle">
                  {value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 })}
                </text>
              </g>
            ))}
            {ticksWithRoom(x, width).map((at) => (
              <text key={at.getTime()} x={x(at)} y={height - 6} textAnchor="middle">
                {timeTick(at, times[1] - times[0])}
              </text>
            ))}
            {children({ x, y })}
          </>
        )}
      </svg>
    </figure>
  );
}

/** Steps of days start afresh with each month, so two ticks can stand too close for their labels. */
function ticksWithRoom(x: Scales["x"], width: number): Date[] {
  const kept: Date[] = [];
  for (const at of x.ticks(width / PIXELS_A_TICK)) {
    const last = kept.at(-1);
    const isCrowded = last !== undefined && x(at) - x(last) < PIXELS_A_LABEL;
    if (!isCrowded && x(at) + PIXELS_A_LABEL / 2 <= width) kept.push(at);
  }
  return kept;
}

function timeTick(at: Date, spanMs: number): string {
  if (at.getHours() || at.getMinutes()) return at.toLocaleTimeString([], { timeStyle: "short" });
  const isLong = spanMs > 300 * 24 * HOUR_MS;
  return at.toLocaleDateString([], { month: "short", [isLong ? "year" : "day"]: "numeric" });
}

/** It is drawn at its real size, so that its text is the size of all other text. */
function useSize() {
  const ref = useRef<SVGSVGElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setSize(entry.contentRect));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return { ref, width: size.width, height: size.height };
}
