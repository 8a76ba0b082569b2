//! The tests of the engine, in one binary so that they link once.

mod api;
mod chunks;
mod conversion;
mod copy_kernels;
mod encoding;
mod exchange;
mod guarded;
mod number_kernels;
mod numbers;
mod scalar;
mod schedules;
mod space;
mod transfers;
