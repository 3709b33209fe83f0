//! Finding room for the labels of a figure, so that none collides with another or with a mark.

use crate::layout::Spot;

const LONGEST: usize = 22;

/// `name`, cut to a length that a label can have.
pub(super) fn shortened(name: &str) -> String {
    if name.chars().count() <= LONGEST {
        name.to_owned()
    } else {
        name.chars().take(LONGEST - 1).chain(['…']).collect()
    }
}

/// A generous width of `text` in a sans-serif font of this size.
pub(super) fn width_of(text: &str, size: f32) -> f32 {
    let em = |character: char| match character {
        'M' | 'W' | 'm' | 'w' | '@' | '\u{1100}'.. => 1.0,
        'A'..='Z' => 0.72,
        _ => 0.6,
    };
    size * text.chars().map(em).sum::<f32>()
}

/// The boxes that are taken, each as a centre and half its width and height.
pub(super) struct Room {
    size: Spot,
    taken: Vec<[Spot; 2]>,
}

impl Room {
    pub fn new(size: Spot) -> Self {
        Self { size, taken: Vec::new() }
    }

    pub fn take(&mut self, centre: Spot, half: Spot) {
        self.taken.push([centre, half]);
    }

    /// The centre of a free box for `text` beside the circle of `radius`, or on it if that is 0.
    pub fn place(&mut self, text: &str, size: f32, [x, y]: Spot, radius: f32) -> Option<Spot> {
        let half = [width_of(text, size) / 2.0 + 1.0, 0.6 * size];
        let [across, up] = half.map(|half| if radius > 0.0 { half + radius + 1.0 } else { 0.0 });
        let is_free = |spot: &Spot| {
            let is_clear = |[centre, theirs]: &[Spot; 2]| {
                (0..2).any(|axis| (spot[axis] - centre[axis]).abs() >= half[axis] + theirs[axis])
            };
            (0..2).all(|axis| (half[axis]..=self.size[axis] - half[axis]).contains(&spot[axis]))
                && self.taken.iter().all(is_clear)
        };
        [[x, y - up], [x, y + up], [x + across, y], [x - across, y]]
            .into_iter()
            .find(is_free)
            .inspect(|&spot| self.take(spot, half))
    }
}
