import { formatNumber } from "../locales/format";

/** In dollars, with enough digits for a review that costs less than a cent; null where no price is known. */
export function formatCost(cost: number | null): string | null {
  if (cost === null) return null;
  const digits = cost > 0 && cost < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return formatNumber(cost, { style: "currency", currency: "USD", currencyDisplay: "narrowSymbol", ...digits });
}
