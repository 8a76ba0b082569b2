//! Moves parts of global arrays from the ranks that have them to the ranks that want them.
//!
//! Planning is collective. Each array is cut into a grid of `cells`, and each cell has a rank
//! that keeps its `directory`: it is sent what lies in the cell of every part, and tells each pair
//! of ranks what they share. Each rank turns that into `routes`, which are plans to pack, unpack
//! and copy. A `run` then passes messages through a `lane` in each direction.

mod aliasing;
mod cells;
mod directory;
mod error;
mod lane;
mod part;
mod planner;
mod record;
mod routes;
mod run;
mod staging;
mod survey;
mod transport;

pub use error::ExchangeError;
pub use part::{MAX_ARRAYS, Part, Side};
pub use planner::{Settings, plan};
pub use routes::Placer;
pub use run::Exchange;
pub use staging::SLOTS;
pub use transport::{Letter, Link, Team};

type Result<T> = std::result::Result<T, ExchangeError>;
