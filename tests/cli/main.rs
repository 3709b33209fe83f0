//! Tests that drive the real binary.

mod attributed;
mod commands;
mod communities;
mod every_method;
mod exports;
mod faults;
mod formats;
mod fuzzy;
mod generating;
mod levels;
mod losing;
mod manual;
mod optima;
mod output;
mod pictures;
mod rough;
mod scoring;
mod shared_data;
mod spa;
mod support;
mod sweeping;
mod tables;
mod workbooks;
