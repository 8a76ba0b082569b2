//! The crate's documented interface, which is safe but for one call.

mod dataspace;
mod datatype;
mod error;
mod plan;

pub use dataspace::Dataspace;
pub use datatype::{Datatype, Element};
pub use error::Error;
pub use plan::Plan;
