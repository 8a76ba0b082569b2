//! A conversion in words.

use super::composite::Composite;
use super::{Conversion, Steps};
use crate::datatype::Machine;
use std::fmt::{Display, Formatter, Result};

impl Display for Conversion {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match &self.steps {
            Steps::Copy => write!(out, "none, bytes are copied"),
            Steps::Number(kernel) => {
                let name = |Machine { number, swapped }| {
                    format!("{}{number:?}", if swapped { "byte-swapped " } else { "" })
                        .to_lowercase()
                };
                let (src, dst, _) = kernel.made_for();
                write!(out, "{} to {}", name(src), name(dst))
            }
            Steps::Scalar(_) => write!(out, "between numbers that are not both the CPU's own"),
            Steps::Foreign(_) => write!(out, "by HDF5 itself"),
            Steps::Composite(composite) => match &**composite {
                Composite::Array { count, element } => write!(out, "arrays of {count} ({element})"),
                Composite::Record(record) => write!(out, "{record}"),
                Composite::Renumbering(_) => write!(out, "to an enumeration, each looked up"),
                Composite::Truth(_) => write!(out, "to truth values"),
                Composite::Repadding(_) => write!(out, "strings, one at a time"),
                Composite::Sequence(_) => {
                    write!(out, "variable-length data, each allocated and copied")
                }
            },
        }
    }
}
