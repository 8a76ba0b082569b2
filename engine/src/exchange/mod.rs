//! Moves parts of global arrays from the ranks that have them to the ranks that want them.
//!
//! Planning is collective. Each array is cut into a grid of `cells`, and each cell has a rank
//! that keeps its `directory`: it is sent what lies in the cell of every part, and tells each pair
//! of ranks what they share. Each rank turns that into `routes`, which are `moves` that pack, unpack
//! and copy. A `run` has a `binding` of those to its buffers, and passes messages through a `lane`
//! in each direction.

mod aliasing;
mod binding;
mod cells;
mod directory;
mod error;
mod intersection;
mod lane;
mod moves;
mod part;
mod patch;
mod planner;
mod queue;
mod record;
mod routes;
mod run;
mod staging;
mod survey;
mod transport;
mod twins;

pub use binding::Buffer;
pub use error::ExchangeError;
pub use intersection::intersection;
pub use lane::MOST_BLOCKS;
pub use part::{Elements, MAX_ARRAYS, Part, Side};
pub use patch::{MAX_GHOST_BLOCKS, Patch, Reach};
pub use planner::{Order, Rules, Settings, plan};
pub use queue::Exchange;
pub use staging::SLOTS;
pub use transport::{Letter, Link, Rows, Team};

type Result<T> = std::result::Result<T, ExchangeError>;
