//! Any sequence of calls of the C interface gives what a plain model gives.
#![no_main]

#[path = "../../calls/driver/mod.rs"]
mod driver;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| driver::run(bytes));
