//! The C boundary of h5slab. An entry point checks its arguments, calls the engine and reports.
//!
//! Comments on entry points become the headers' comments, so they state the pointer contract in
//! words and have no `# Safety` heading.
//!
//! The package in hosted/ builds these sources with `cfg(hosted)`. It uses only part of the helper
//! modules, whose dead code the standalone build finds. That in hosted/preload/ adds
//! `cfg(preloaded)`, and uses still less.
#![cfg_attr(preloaded, allow(dead_code))]
#![allow(non_snake_case, non_camel_case_types, non_upper_case_globals, clippy::missing_safety_doc)]

pub mod abi;
#[cfg_attr(hosted, allow(dead_code))]
mod argument;
#[cfg(not(preloaded))]
pub mod extension;
#[cfg_attr(hosted, allow(dead_code))]
mod failure;
mod host;
#[cfg(hosted)]
#[path = "../hosted/src/mod.rs"]
pub mod hosted;
#[cfg_attr(hosted, allow(dead_code))]
mod registry;
#[cfg(not(hosted))]
pub mod standalone;

#[cfg(hosted)]
use hosted::Hosted as Library;
#[cfg(not(hosted))]
use standalone::Standalone as Library;
