//! Training by Adam (Kingma and Ba 2015), on the whole network at each step.

use rayon::prelude::*;

use super::Acdm;
use super::layers::Vector;
use super::model::{Model, Weights};
use crate::Run;

/// How much of the running means of the gradient, and of its square, each step keeps.
const MEMORY: [f32; 2] = [0.9, 0.999];

/// The trained weights, and the loss before each step.
pub(super) fn train(model: &Model, options: &Acdm, run: Run) -> (Weights, Vec<f64>) {
    let mut weights = model.first_weights();
    let epochs = if model.has_links_alone() { options.epochs.div_ceil(5) } else { options.epochs };
    let mut means: Vec<_> =
        weights.arrays().iter().map(|array| vec![[Vector::ZERO; 2]; array.0.len()]).collect();
    let step = |epoch: usize| {
        run.report("training", epoch, epochs);
        let (loss, mut gradient) =
            model.loss(&weights, options.hidden, run.fork(100 + epoch as u64));
        let [first, second] = MEMORY.map(|kept| 1.0 - libm::powf(kept, (epoch + 1) as f32));
        for (((array, pace), (gradient, _)), means) in
            weights.arrays().into_iter().zip(gradient.arrays()).zip(&mut means)
        {
            array.par_iter_mut().zip(&*gradient).zip(means).with_min_len(512).for_each(
                |((row, gradient), [mean, square])| {
                    *mean =
                        mean.zip(gradient, |mean, new| MEMORY[0] * mean + (1.0 - MEMORY[0]) * new);
                    *square = square.zip(gradient, |square, new| {
                        MEMORY[1] * square + (1.0 - MEMORY[1]) * new * new
                    });
                    row.add(
                        &mean.zip(square, |mean, square| {
                            mean / first / ((square / second).sqrt() + 1e-9)
                        }),
                        -pace * options.rate,
                    );
                },
            );
        }
        loss
    };
    let curve = (0..epochs).map(step).collect();
    (weights, curve)
}
