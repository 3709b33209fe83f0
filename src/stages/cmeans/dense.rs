//! Fuzzy c-means with every point compared with every centre.

use multiversion::multiversion;
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::power;
use crate::error::{Error, Result};
use crate::stages::points::Point;

/// Centres are taken this many at a time, one in each lane.
const LANES: usize = 32;
const POINTS_PER_TASK: usize = 2048;
/// Two clusters are one if no point's memberships in them differ by more than this share.
const ALIKE: f32 = 0.01;

type Lanes = Point<LANES>;

/// Fuzzy c-means (Bezdek 1981), at O(points × centres × columns) an iteration.
///
/// ```
/// use ndarray::array;
/// let (points, start) = (array![[0.0], [1.0], [9.0], [10.0]], array![[0.6, 0.4], [0.5, 0.5], [0.5, 0.5], [0.4, 0.6]]);
/// let found = uncnet::vectors::DenseCMeans::default().cluster(points.view(), start.view())?;
/// assert!(found.memberships[[1, 0]] > 0.99 && !found.collapsed);
/// # Ok::<(), uncnet::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct DenseCMeans {
    /// The exponent q, above 1. Higher gives more even memberships.
    pub fuzzifier: f32,
    /// The most iterations.
    pub iterations: usize,
    /// It has converged when no membership changes by more than this.
    pub tolerance: f32,
}

impl Default for DenseCMeans {
    fn default() -> Self {
        Self { fuzzifier: 2.0, iterations: 100, tolerance: 1e-5 }
    }
}

/// What fuzzy c-means ends with.
#[derive(Clone, Debug)]
pub struct FuzzyClusters {
    /// A row for each point, adding up to 1.
    pub memberships: Array2<f32>,
    /// A row for each centre.
    pub centres: Array2<f32>,
    /// Whether the memberships came to rest.
    pub converged: bool,
    /// Whether centres have merged, so that the memberships in them are equal and say nothing.
    pub collapsed: bool,
}

impl DenseCMeans {
    /// Alternates centres and memberships, from the memberships `start`. Both arrays have a row for each point.
    ///
    /// # Errors
    /// If an array is empty, their rows differ in number, a value is not finite, or the fuzzifier is out of range.
    pub fn cluster(
        &self,
        points: ArrayView2<f32>,
        start: ArrayView2<f32>,
    ) -> Result<FuzzyClusters> {
        let are_numbers = points.iter().all(|value| value.is_finite())
            && start.iter().all(|&share| (0.0..f32::INFINITY).contains(&share));
        if points.is_empty()
            || start.is_empty()
            || points.nrows() != start.nrows()
            || !are_numbers
            || !(1.001..=1000.0).contains(&self.fuzzifier)
        {
            return Err(Error::request(
                "fuzzy c-means cannot start from this",
                "give finite points, a row of memberships for each, and a fuzzifier from 1.001 to 1000",
            ));
        }
        Ok(self.run(points, start))
    }

    pub(crate) fn run(&self, points: ArrayView2<f32>, start: ArrayView2<f32>) -> FuzzyClusters {
        let (columns, count, points) = (points.ncols(), start.ncols(), points.as_standard_layout());
        let points = points.as_slice().expect("the layout is standard");
        let shape =
            Shape { columns, count, blocks: count.div_ceil(LANES), fuzzifier: self.fuzzifier };
        let mut shares = vec![Lanes::ZERO; start.nrows() * shape.blocks];
        shares.par_chunks_mut(shape.blocks).enumerate().for_each(|(point, blocks)| {
            let (given, total) = (start.row(point), start.row(point).sum().max(f32::MIN_POSITIVE));
            blocks
                .iter_mut()
                .flat_map(|block| &mut block.0)
                .zip(given)
                .for_each(|(share, given)| *share = given / total);
        });
        let mut pass = |centres: Option<&[Lanes]>| {
            let tasks = points
                .par_chunks(POINTS_PER_TASK * columns)
                .zip(shares.par_chunks_mut(POINTS_PER_TASK * shape.blocks));
            let parts: Vec<_> =
                tasks.map(|(points, shares)| visit(shape, points, centres, shares)).collect();
            let mut sums = vec![Lanes::ZERO; shape.blocks * (columns + 1)];
            parts.iter().for_each(|part| {
                sums.iter_mut().zip(&part.0).for_each(|(sum, more)| sum.add(more, 1.0))
            });
            let means = sums.chunks(columns + 1).flat_map(|block| {
                block[..columns]
                    .iter()
                    .map(|sum| sum.zip(&block[columns], |sum, weight| sum / weight.max(1e-30)))
            });
            (means.collect::<Vec<_>>(), parts.iter().map(|part| part.1).fold(0.0, f32::max))
        };
        let (mut next, mut centres, mut change) = (pass(None).0, Vec::new(), f32::MAX);
        for _ in 0..self.iterations.max(1) {
            centres = next;
            (next, change) = pass(Some(&centres));
            if change <= self.tolerance {
                break;
            }
        }
        let memberships = Array2::from_shape_fn((start.nrows(), count), |(point, at)| {
            shares[point * shape.blocks + at / LANES].0[at % LANES]
        });
        let are_one = |a: usize, b: usize| {
            memberships
                .column(a)
                .iter()
                .zip(memberships.column(b))
                .all(|(a, b)| (a - b).abs() <= ALIKE * a.max(*b))
        };
        FuzzyClusters {
            collapsed: (0..count).any(|a| (0..a).any(|b| are_one(a, b))),
            centres: Array2::from_shape_fn((count, columns), |(at, axis)| {
                centres[at / LANES * columns + axis].0[at % LANES]
            }),
            memberships,
            converged: change <= self.tolerance,
        }
    }
}

#[derive(Clone, Copy)]
struct Shape {
    columns: usize,
    count: usize,
    blocks: usize,
    fuzzifier: f32,
}

/// Grades `points` against `centres`, if there are any yet. Returns the greatest change of a share,
/// and for each block of centres the weighted sum of each column and then of the weights.
#[multiversion(targets("x86_64+avx2"))]
fn visit(
    shape: Shape,
    points: &[f32],
    centres: Option<&[Lanes]>,
    shares: &mut [Lanes],
) -> (Vec<Lanes>, f32) {
    let Shape { columns, count, blocks, fuzzifier } = shape;
    let (mut sums, mut change, mut next) =
        (vec![Lanes::ZERO; blocks * (columns + 1)], Lanes::ZERO, vec![Lanes::ZERO; blocks]);
    // Lanes beyond the last centre are infinitely far, and so get no share.
    let far = |block: usize| {
        Point(std::array::from_fn(
            |lane| if block * LANES + lane < count { 1e-30 } else { f32::INFINITY },
        ))
    };
    let (floors, ones): (Vec<Lanes>, Lanes) = ((0..blocks).map(far).collect(), Point([1.0; LANES]));
    let (lesser, raised) = (
        |a: f32, b: f32| if a < b { a } else { b },
        |lanes: Lanes, exponent: f32| match exponent {
            1.0 => lanes,
            2.0 => lanes.zip(&lanes, |a, b| a * b),
            _ => lanes.zip(&lanes, |base, _| power(base, exponent)),
        },
    );
    for (point, shares) in points.chunks_exact(columns).zip(shares.chunks_exact_mut(blocks)) {
        if let Some(centres) = centres {
            let mut nearest = Point([f32::INFINITY; LANES]);
            for ((distances, block), floor) in
                next.iter_mut().zip(centres.chunks_exact(columns)).zip(&floors)
            {
                let mut squares = *floor;
                for (&value, axis) in point.iter().zip(block) {
                    squares =
                        squares.zip(axis, |sum, centre| sum + (value - centre) * (value - centre));
                }
                (*distances, nearest) = (squares, nearest.zip(&squares, lesser));
            }
            let (least, mut total) = (nearest.fold(lesser), Lanes::ZERO);
            for block in &mut next {
                *block =
                    raised(block.zip(&ones, |squared, _| least / squared), 1.0 / (fuzzifier - 1.0));
                total.add(block, 1.0);
            }
            let scale = 1.0 / total.dot(&ones);
            for (old, new) in shares.iter_mut().zip(&next) {
                let new = new.times(scale);
                change = change.zip(&old.zip(&new, |old, new| -(old - new).abs()), lesser);
                *old = new;
            }
        }
        for (block, sums) in shares.iter().zip(sums.chunks_exact_mut(columns + 1)) {
            let weights = raised(*block, fuzzifier);
            for (sum, &value) in sums.iter_mut().zip(point) {
                sum.add(&weights, value);
            }
            sums[columns].add(&weights, 1.0);
        }
    }
    (sums, -change.fold(lesser))
}
