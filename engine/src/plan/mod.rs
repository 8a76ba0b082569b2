//! Two layouts and what is done to each element, checked and scheduled once, and then run whole or
//! in pieces.

mod bare;
mod describe;
mod element;
mod end;
mod error;
mod fill;
mod kept;
mod listed;
mod order;
mod owned;
mod paired;
mod parallel;
mod part;
mod reduce;
mod request;
mod run_by_run;
mod schedule;
mod small;
mod staged;
mod transfer;
mod walk;

pub(crate) use bare::Bare;
pub use error::PlanError;
pub use fill::fill;
pub use kept::Plan;
pub use owned::Repeats;
pub use paired::{PairedRow, PairedRun};
pub use request::{Job, Request, RequestError};
pub use small::{SmallCopy, try_small_assignment};
pub use transfer::{Sides, Transfer, check_size};

type Moved = Result<(), PlanError>;
