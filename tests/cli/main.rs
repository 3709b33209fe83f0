//! Tests that drive the real binary.

mod attributed;
mod commands;
mod communities;
mod every_method;
mod formats;
mod fuzzy;
mod generating;
mod optima;
mod output;
mod rough;
mod scoring;
mod shared_data;
mod spa;
mod support;
mod sweeping;
mod tables;
