//! The calls that HDF5 lacks, written once over [`crate::host::Host`].

pub mod abi;
pub mod basic;
pub mod chunks;
pub mod collective;
pub mod connector;
pub mod exchange;
pub mod intersection;
pub mod iterate;
pub(crate) mod memory;
pub mod nonblocking;
mod options;
mod orders;
pub mod packing;
pub mod packing_options;
pub mod plan;
pub mod reduce;
pub mod report;
pub(crate) mod resolve;
pub mod serial;
pub mod tags;
pub mod transfer;
mod transport;
pub mod variables;
