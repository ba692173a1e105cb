//! Rounding to significant digits, so that the last bits of a float say nothing.

/// The powers of ten that a float holds exactly.
const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];

/// A little over a half. Prices often end in an exact 5, where a last bit would decide the rounding.
const HALF: f64 = 0.503_141_592_7;

/// `number` to so many significant digits, but never to less than whole units.
///
/// ```
/// use pit_base::digits::significant;
/// assert_eq!(significant(120.998_001_098_632_81 * 10.0, 7), 1209.98);
/// assert_eq!([0.124_999_999_999_999_99, 0.125, -0.125].map(|it| significant(it, 2)), [0.13, 0.13, -0.13]);
/// ```
pub fn significant(number: f64, digits: i32) -> f64 {
    to_decimals(number, decimals_for(number, digits))
}

/// The decimals that leave `number` so many significant digits.
#[inline]
pub fn decimals_for(number: f64, digits: i32) -> usize {
    let size = number.abs();
    let whole_digits = match size < 1.0 {
        true => 1 - POWERS.iter().take_while(|power| size * **power < 1.0).count() as i32,
        false => (size as u64).max(1).ilog10() as i32 + 1,
    };
    (digits - whole_digits).clamp(0, POWERS.len() as i32 - 1) as usize
}

pub fn to_decimals(number: f64, decimals: usize) -> f64 {
    // From here on a float has no fraction to round.
    if number.is_nan() || number.abs() * POWERS[decimals] >= 1e15 {
        return number;
    }
    // Adding zero turns -0 into 0.
    (in_units(number, decimals) as f64 / POWERS[decimals]).copysign(number) + 0.0
}

/// The size of `number` as a whole count of its last decimal.
#[inline]
pub fn in_units(number: f64, decimals: usize) -> u64 {
    (number.abs() * POWERS[decimals] + HALF) as u64
}
