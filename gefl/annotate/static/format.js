// Numbers as people read them.

export function percent(share, decimals = 0) {
  if (!decimals && share > 0 && share < 0.005) return "<1%";
  return `${(100 * share).toFixed(decimals)}%`;
}

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function duration(seconds) {
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

export const interval = ({ low, high }) => `${Math.floor(100 * low)}–${Math.ceil(100 * high)}%`;
