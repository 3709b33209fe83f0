//! Times the public kernels for the benchmark, and prints the seconds as JSON.
//!
//!     time_kernels cmeans POINTS START    rows of numbers; 20 iterations
//!     time_kernels skipgram WALKS         a walk of node numbers on each line

use std::error::Error;
use std::str::FromStr;
use std::time::Instant;

use ndarray::Array2;
use uncnet::Run;
use uncnet::vectors::{DenseCMeans, skip_gram};

fn rows<T: FromStr<Err: Error + 'static>>(path: &str) -> Result<Vec<Vec<T>>, Box<dyn Error>> {
    let text = std::fs::read_to_string(path)?;
    Ok(text
        .lines()
        .map(|line| line.split(' ').map(str::parse).collect())
        .collect::<Result<_, _>>()?)
}

fn array(path: &str) -> Result<Array2<f32>, Box<dyn Error>> {
    let rows = rows(path)?;
    Ok(Array2::from_shape_vec((rows.len(), rows.first().map_or(0, Vec::len)), rows.concat())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let start = match &words[..] {
        [job, points, shares] if job == "cmeans" => {
            let (points, shares, start) = (array(points)?, array(shares)?, Instant::now());
            DenseCMeans { iterations: 20, tolerance: -1.0, ..DenseCMeans::default() }
                .cluster(points.view(), shares.view())?;
            start
        }
        [job, walks] if job == "skipgram" => {
            let (walks, start) = (rows(walks)?, Instant::now());
            std::hint::black_box(skip_gram(&walks, Run::default()));
            start
        }
        _ => return Err("give cmeans POINTS START, or skipgram WALKS".into()),
    };
    println!("{{\"seconds\": {}}}", start.elapsed().as_secs_f64());
    Ok(())
}
