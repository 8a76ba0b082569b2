//! What build.rs generates.

mod contents;
pub mod headers;
mod initialisers;
pub mod predefined;
mod sources;
mod versions;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
