//! Two layouts and a conversion, checked once and then run whole or in pieces.

mod accumulate;
mod bytes;
mod describe;
mod end;
mod error;
mod fill;
mod kept;
mod locate;
mod parallel;
mod piece;
mod reduce;
mod request;
mod route;
mod runs;
mod small;
mod staged;
mod streamed;
mod transfer;
mod whole;

pub use error::PlanError;
pub use fill::fill;
pub use kept::Plan;
pub use request::{Job, Request, RequestError};
pub use runs::PairedRun;
pub use small::SmallCopy;
pub use transfer::{Sides, Transfer, check_size};
pub use whole::try_copy_whole;
