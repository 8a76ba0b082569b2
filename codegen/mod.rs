//! What build.rs generates.

pub mod headers;
pub mod predefined;
mod sources;
mod versions;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
