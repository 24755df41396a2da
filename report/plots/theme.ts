// The colours, type and sizes that every plot shares.

export const INK = "#1c2430";
export const MUTED = "#596273";
export const GRID = "#e6e9ee";
export const BLUE = "#1f5f9e";
export const PALE_BLUE = "#c3d9ee";
export const ORANGE = "#c8500a";
/** Okabe and Ito's palette, which colour-blind readers can tell apart. */
export const CHAIN_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000"];

export const FONT_FAMILY = "Helvetica, Arial, sans-serif";
export const FONT_SIZE = 11;

/** A panel fills a phone's width at its natural size, and three fit across the page. */
export const PANEL_WIDTH = 340;
export const WIDE_WIDTH = 420;
