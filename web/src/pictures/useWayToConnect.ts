import { useRights } from "../account/rights";
import { Problem } from "../api/problem";

/** Where an admin goes when nothing can be drawn for want of a service. */
export function useWayToConnect(error: Error | null) {
  const { isAdmin } = useRights();
  const lacksService = error instanceof Problem && error.code === "no_picture_route";
  return isAdmin && lacksService ? { href: "/settings", label: "Connect one" } : undefined;
}
