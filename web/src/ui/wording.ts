const LOCALE = "en";
const DAY_MS = 86_400_000;

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString(LOCALE)} ${amount === 1 ? one : many}`;
}

export function listed(names: string[]): string {
  return new Intl.ListFormat(LOCALE).format(names);
}

/** "today", "yesterday", "3 days ago", then the date. */
export function day(at: string): string {
  const midnight = (date: Date) => date.setHours(0, 0, 0, 0);
  const days = Math.round((midnight(new Date(at)) - midnight(new Date())) / DAY_MS);
  if (days > -7 && days <= 0) {
    return new Intl.RelativeTimeFormat(LOCALE, { numeric: "auto" }).format(days, "day");
  }
  return new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" });
}
