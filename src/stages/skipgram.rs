//! Skip-gram with negative sampling (Mikolov and others 2013), for words and for walks.
//!
//! All contexts of a token share its negative samples, which keeps the work in the fastest cache.
//! One thread learns, since threads that race on the vectors would not be repeatable.

use multiversion::multiversion;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt};

use super::points::Point;
use crate::Run;
use crate::network::{prefetch, prefetch_at};

const WINDOW: usize = 5;
const NEGATIVES: usize = 5;
const FIRST_RATE: f32 = 0.05;
const NOISE_PER_TOKEN: usize = 8;
/// How many tokens ahead the vectors are fetched.
const AHEAD: usize = 2;

pub(crate) struct SkipGram<const WIDTH: usize> {
    inputs: Vec<Point<WIDTH>>,
    outputs: Vec<Point<WIDTH>>,
    /// Tokens in proportion to count^0.75, shuffled, and read in runs from random places.
    noise: Vec<u32>,
    rng: Xoshiro256PlusPlus,
    learnt: usize,
    planned: usize,
}

impl<const WIDTH: usize> SkipGram<WIDTH> {
    /// A model of tokens that occur about in proportion to `counts`, which will learn from `planned` in all.
    pub fn new(counts: &[f64], planned: usize, run: Run) -> Self {
        let mut rng = run.rng();
        let inputs = counts
            .iter()
            .map(|_| Point(std::array::from_fn(|_| (rng.random::<f32>() - 0.5) / WIDTH as f32)))
            .collect();
        let weights = || counts.iter().map(|&count| libm::pow(count, 0.75));
        let slots_per_weight = (NOISE_PER_TOKEN * counts.len()).max(4096) as f64
            / weights().sum::<f64>().max(f64::MIN_POSITIVE);
        let (mut noise, mut due) = (Vec::new(), 0.0);
        for (token, weight) in (0..).zip(weights()) {
            due += weight * slots_per_weight;
            noise.resize(noise.len().max(due as usize), token);
        }
        rand::seq::SliceRandom::shuffle(&mut noise[..], &mut rng);
        Self { inputs, outputs: vec![Point::ZERO; counts.len()], noise, rng, learnt: 0, planned }
    }

    /// Learns from one sentence, at a rate that falls to nothing over the planned tokens.
    pub fn learn(&mut self, sentence: &[u32]) {
        const LONGEST: usize = 512;
        for piece in sentence.chunks(LONGEST) {
            learn(self, piece);
        }
    }

    pub fn into_points(self) -> Vec<Point<WIDTH>> {
        self.inputs
    }
}

/// The logistic function to within 0.01, without an exponential.
#[inline(always)]
pub(crate) fn sigmoid(score: f32) -> f32 {
    let half = (score / 2.0).clamp(-3.0, 3.0);
    0.5 + 0.5 * half * (27.0 + half * half) / (27.0 + 9.0 * half * half)
}

#[multiversion(targets("x86_64+avx2"))]
fn learn<const WIDTH: usize>(model: &mut SkipGram<WIDTH>, sentence: &[u32]) {
    let SkipGram { inputs, outputs, noise, rng, learnt, planned } = model;
    let rate = FIRST_RATE * (1.0 - *learnt as f32 / *planned as f32).max(1e-3);
    *learnt += sentence.len();
    let needed = NEGATIVES * (sentence.len() + AHEAD);
    let noise = &noise[rng.random_range(0..=noise.len() - needed)..][..needed];
    sentence.iter().take(WINDOW + AHEAD).for_each(|&token| prefetch(&inputs[token as usize]));
    for (at, &token) in sentence.iter().enumerate() {
        sentence.get(at + WINDOW + AHEAD).inspect(|&&later| prefetch(&inputs[later as usize]));
        let later =
            noise[NEGATIVES * (at + AHEAD)..][..NEGATIVES].iter().chain(sentence.get(at + AHEAD));
        later.for_each(|&later| prefetch_at(outputs, later as usize));

        let reach = 1 + rng.next_u32() as usize % WINDOW;
        let tokens: [u32; NEGATIVES + 1] =
            std::array::from_fn(
                |slot| if slot == 0 { token } else { noise[NEGATIVES * at + slot - 1] },
            );
        // A sample that happens to be the token itself teaches nothing.
        let rates: [f32; 8] = std::array::from_fn(|slot| {
            if slot == 0 || tokens.get(slot).is_some_and(|&other| other != token) {
                rate
            } else {
                0.0
            }
        });
        for place in (at.saturating_sub(reach)..sentence.len().min(at + reach + 1))
            .filter(|&place| place != at)
        {
            let context = inputs[sentence[place] as usize];
            let mut steps = [0.0; 8];
            for (step, &target) in steps.iter_mut().zip(&tokens) {
                *step = context.dot(&outputs[target as usize]);
            }
            for slot in 0..8 {
                steps[slot] = rates[slot] * (f32::from(slot == 0) - sigmoid(steps[slot]));
            }
            let mut moved = context;
            for (&step, &target) in steps.iter().zip(&tokens) {
                let output = &mut outputs[target as usize];
                moved.add(output, step);
                output.add(&context, step);
            }
            inputs[sentence[place] as usize] = moved;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, rng};

    #[test]
    fn tokens_of_one_theme_end_up_together() {
        (-100..100).map(|step| step as f32 / 10.0).for_each(|x| {
            assert_close(sigmoid(x).into(), (1.0 / (1.0 + (-x).exp())).into(), 0.012)
        });
        let (mut model, mut rng) =
            (SkipGram::<16>::new(&[1.0; 40], 40_000, Run::default()), rng(1));
        for theme in (0..4).cycle().take(2000) {
            model.learn(&[(); 20].map(|()| 10 * theme + rng.random_range(0..10)));
        }
        let points: Vec<_> = model.into_points().into_iter().map(Point::unit).collect();
        for (a, b) in (0..40).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert_eq!(points[a].dot(&points[b]) > 0.7, a / 10 == b / 10);
        }
    }
}
