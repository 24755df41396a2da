// The declarations and functions that every shader starts with.

/** The storage buffers of bind group 0, in the order of their bindings. */
export const BINDINGS = [
  { name: "common_space", access: "read" },
  { name: "tables", access: "read" },
  { name: "own_spaces", access: "read_write" },
] as const;

// WGSL leaves NaN and infinity indeterminate. So memory holds bits, and a flag beside each value says that it is invalid.
const VALIDITY = `
const INVALID = 0x7fc00000u;
const SMALLEST = 0x1p-126f;
const HIGHEST_EXPONENT = 88.0f;

fn is_invalid(bits: u32) -> bool { return (bits & 0x7f800000u) == 0x7f800000u; }
fn has_overflowed(x: f32) -> bool { return is_invalid(bitcast<u32>(x)); }
fn to_bits(x: f32, invalid: bool) -> u32 { return select(bitcast<u32>(x), INVALID, invalid); }
fn plus(x: u32, y: u32) -> u32 { return to_bits(bitcast<f32>(x) + bitcast<f32>(y), is_invalid(x) | is_invalid(y)); }`;

// WGSL allows its own log an absolute error of 2⁻²¹ between ½ and 2, and its exp 3 + 2|x| units in the last place.
// Such errors have one sign over many rows, so they add up. These Taylor series are cut off below 2⁻²⁵.
const ELEMENTARY = `
const LN2_HIGH = 0.693145751953125f;
const LN2_LOW = 1.4286068203094173e-6f;

// For |r| <= log(2) / 2.
fn expm1_series(r: f32) -> f32 {
  return r + r * r * (1.0 / 2 + r * (1.0 / 6 + r * (1.0 / 24 + r * (1.0 / 120 + r * (1.0 / 720 + r * (1.0 / 5040))))));
}

// For 1 + f between sqrt(1/2) and sqrt(2), as 2 artanh(s).
fn log1p_series(f: f32) -> f32 {
  let s = f / (2 + f);
  let z = s * s;
  return f - s * (f - z * (2.0 / 3 + z * (2.0 / 5 + z * (2.0 / 7 + z * (2.0 / 9)))));
}

// At the lower clamp the scale's bits are those of 0.
fn exp_of(x: f32) -> f32 {
  let clamped = clamp(x, -88.0f, HIGHEST_EXPONENT);
  let k = round(clamped * 1.4426950408889634f);
  let scale = bitcast<f32>(u32(i32(k) + 127) << 23u);
  return scale * (1 + expm1_series(clamped - k * LN2_HIGH - k * LN2_LOW));
}

fn log_of(x: f32) -> f32 {
  let bits = bitcast<i32>(max(x, SMALLEST));
  let k = (bits - 0x3f3504f3i) >> 23u;
  return f32(k) * LN2_HIGH + (f32(k) * LN2_LOW + log1p_series(bitcast<f32>(bits - k * 0x800000i) - 1));
}

fn expm1_of(x: f32) -> f32 {
  let near = clamp(x, -0.34f, 0.34f);
  return select(exp_of(x) - 1, expm1_series(near), near == x);
}

fn log1p_of(x: f32) -> f32 {
  let near = clamp(x, -0.29f, 0.41f);
  return select(log_of(1 + x), log1p_series(near), near == x);
}`;

const ADDITION = `
// A task is three entries of a table: where a stretch starts, where it ends, and where its total goes.
fn add_up(own: u32, task: u32) {
  let end = own + tables[task + 1u];
  var total = 0u;
  for (var at = own + tables[task]; at < end; at++) { total = plus(total, own_spaces[at]); }
  own_spaces[own + tables[task + 2u]] = total;
}`;

export const LIBRARY = [
  ...BINDINGS.map(({ name, access }, at) => `@group(0) @binding(${at}) var<storage, ${access}> ${name}: array<u32>;`),
  VALIDITY,
  ELEMENTARY,
  ADDITION,
].join("\n");
