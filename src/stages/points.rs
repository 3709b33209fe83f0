//! A short vector for each node, with arithmetic that compiles to vector instructions.
//!
//! Sums run in a fixed order, so every processor gives the same bits.

const LANES: usize = 8;

/// A point of `WIDTH` coordinates, a multiple of 16, on whole cache lines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Point<const WIDTH: usize>(pub [f32; WIDTH]);

impl<const WIDTH: usize> Default for Point<WIDTH> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const WIDTH: usize> Point<WIDTH> {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    /// The point of ±1 that the low bits of `bits` spell.
    pub fn signs(bits: u64) -> Self {
        Self(std::array::from_fn(|axis| (bits >> (axis % 64) & 1) as f32 * 2.0 - 1.0))
    }

    #[inline(always)]
    fn sum_of(&self, other: &Self, term: impl Fn(f32, f32) -> f32) -> f32 {
        let mut lanes = [0.0; LANES];
        for (a, b) in self.0.as_chunks::<LANES>().0.iter().zip(other.0.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                lanes[lane] += term(a[lane], b[lane]);
            }
        }
        let half: [f32; 4] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 4]);
        (half[0] + half[2]) + (half[1] + half[3])
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f32 {
        self.sum_of(other, |a, b| a * b)
    }

    #[inline(always)]
    pub fn squared_distance(&self, other: &Self) -> f32 {
        self.sum_of(other, |a, b| (a - b) * (a - b))
    }

    /// Adds `factor` times `other`.
    #[inline(always)]
    pub fn add(&mut self, other: &Self, factor: f32) {
        for axis in 0..WIDTH {
            self.0[axis] += factor * other.0[axis];
        }
    }

    #[inline(always)]
    pub fn times(mut self, factor: f32) -> Self {
        self.0.iter_mut().for_each(|value| *value *= factor);
        self
    }

    /// The point of length 1 in the same direction, or zero.
    #[inline(always)]
    pub fn unit(self) -> Self {
        let squared = self.dot(&self);
        self.times(if squared > 1e-30 { squared.sqrt().recip() } else { 0.0 })
    }
}
