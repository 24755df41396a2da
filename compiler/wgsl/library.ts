// The declarations and functions that every shader starts with.
import { HIGHEST_EXPONENT, SMALLEST } from "./ranges.ts";

/** The storage buffers of bind group 0, in the order of their bindings. */
export const BINDINGS = [
  { name: "table", type: "u32", access: "read" },
  { name: "constants", type: "f32", access: "read" },
  { name: "own_spaces", type: "u32", access: "read_write" },
] as const;

// WGSL leaves NaN and infinity indeterminate. So memory holds bits, and a flag beside each value says that it is invalid.
const VALIDITY = `
const INVALID = 0x7fc00000u;
const SMALLEST = ${SMALLEST}f;
const HIGHEST_EXPONENT = ${HIGHEST_EXPONENT}f;

fn is_invalid(bits: u32) -> bool { return (bits & 0x7f800000u) == 0x7f800000u; }
fn valid_or_zero(bits: u32) -> f32 { return bitcast<f32>(select(bits, 0u, is_invalid(bits))); }
fn has_overflowed(x: f32) -> bool { return is_invalid(bitcast<u32>(x)); }
fn to_bits(x: f32, invalid: bool) -> u32 { return select(bitcast<u32>(x), INVALID, invalid); }`;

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
// Three entries of the table say where a stretch starts, where it ends, and where its total goes.
fn add_up(chain: u32, entry: u32) {
  let end = table[entry + 1u];
  var total = 0f;
  var spoilt = false;
  for (var at = table[entry]; at < end; at++) {
    let bits = own_spaces[at * STRIDE + chain];
    total += bitcast<f32>(bits);
    spoilt |= is_invalid(bits);
  }
  own_spaces[table[entry + 2u] * STRIDE + chain] = to_bits(total, spoilt);
}`;

const THREEFRY_ROTATIONS = [13, 15, 26, 6, 17, 29, 16, 24];
const THREEFRY_ROUNDS = Array.from({ length: 20 }, (_, round) => {
  const bits = THREEFRY_ROTATIONS[round % 8];
  const mixing = `  x += y; y = ((y << ${bits}u) | (y >> ${32 - bits}u)) ^ x;`;
  const keying = (round + 1) / 4;
  return round % 4 < 3
    ? mixing
    : `${mixing}\n  x += keys.${"xyz"[keying % 3]}; y += keys.${"xyz"[(keying + 1) % 3]} + ${keying}u;`;
});

// Threefry-2x32 (Salmon et al. 2011) gives random bits as a function of a key and a counter, so it needs no state.
// WGSL allows its own sine an error of 2⁻¹¹, hence the series.
const RANDOM = `
fn random_bits(key: vec2u, counter: vec2u) -> vec2u {
  let keys = vec3u(key, key.x ^ key.y ^ 0x1bd11bdau);
  var x = counter.x + key.x;
  var y = counter.y + key.y;
${THREEFRY_ROUNDS.join("\n")}
  return vec2u(x, y);
}

// Above 0, and at most 1.
fn uniform_of(bits: u32) -> f32 { return (f32(bits) + 0.5) * 0x1p-32f; }

// Box and Muller's transform. Half a turn gives every value of the sine.
fn normal_of(bits: vec2u) -> f32 {
  let angle = 3.14159265358979 * (uniform_of(bits.y) - 0.5);
  let z = angle * angle;
  let sine = angle * (1 - z / 6 * (1 - z / 20 * (1 - z / 42 * (1 - z / 72 * (1 - z / 110 * (1 - z / 156))))));
  return sine * sqrt(max(-2 * log_of(uniform_of(bits.x)), 0));
}`;

export const LIBRARY = [
  ...BINDINGS.map(
    ({ name, type, access }, at) => `@group(0) @binding(${at}) var<storage, ${access}> ${name}: array<${type}>;`,
  ),
  VALIDITY,
  ELEMENTARY,
  ADDITION,
  RANDOM,
].join("\n");
