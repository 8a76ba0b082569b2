//! The conversions in which h5slab gives the host's bytes, but for the host's wrong numbers.

use super::gain::{self, Picoseconds};
use super::stop::{Reason, Result};
use crate::hosted::nan;
use crate::hosted::registered::{self, Whole};
use h5slab_engine::convert::Conversion;
use h5slab_engine::datatype::{Charset, Class, Compound, Datatype, Packed};
use h5slab_engine::kernel::Simd;
use std::cell::Cell;

pub struct Faithful {
    pub conversion: Conversion,
    /// How much longer the host takes for an element.
    pub gain: Picoseconds,
    /// Whether a member of the destination has none in the source, and so keeps its value.
    #[cfg_attr(not(preloaded), allow(dead_code, reason = "only a write minds"))]
    pub skips_members: bool,
}

impl Faithful {
    pub fn copy(size: usize) -> Self {
        Self { conversion: Conversion::copy(size), gain: 0, skips_members: false }
    }

    pub fn between(whole @ ((src, dst), _): Whole) -> Result<Self> {
        let (left, gain, skips_members) = (Cell::new(None), Cell::new(0), Cell::new(false));
        let vet = |from: &Datatype, to: &Datatype| {
            if left.get().is_some() {
                return None;
            }
            let vetted = registered::with_ids(from, to, whole, |from_id, to_id| {
                if registered::for_ids(from_id, to_id) {
                    return Err(Reason::Registered);
                }
                gain.update(|gain| gain + gain::in_converting(from, to));
                match (from.class(), to.class()) {
                    _ if is_number(from) && is_number(to) => {
                        return Ok(nan::as_host(from, to, (from_id, to_id)));
                    }
                    (Class::String(own), Class::String(wanted))
                        if own.charset == wanted.charset =>
                    {
                        // The host would split a character where h5slab drops it.
                        if own.charset == Charset::Utf8 && from.size() > wanted.room(to.size()) {
                            return Err(Reason::Types);
                        }
                    }
                    // Whether a record in an array keeps its other bytes depends on the release.
                    (Class::Array(_), Class::Array(_)) if is_number(from.innermost()) => {}
                    (Class::Compound(from), Class::Compound(to)) if !copies_gaps(from, to) => {
                        let skips = to.members().iter().any(|to| from.member(&to.name).is_none());
                        skips_members.update(|before| before || skips);
                    }
                    _ => return Err(Reason::Types),
                }
                Ok(None)
            });
            vetted.unwrap_or(Err(Reason::Doubt)).map_err(|reason| left.set(Some(reason))).ok()?
        };
        let conversion = Conversion::asking_first(src, dst, Simd::current(), &vet, None);
        match (left.get(), conversion) {
            (None, Ok(conversion)) => {
                Ok(Self { conversion, gain: gain.get(), skips_members: skips_members.get() })
            }
            (reason, _) => Err(reason.unwrap_or(Reason::Types).into()),
        }
    }
}

fn is_number(datatype: &Datatype) -> bool {
    matches!(datatype.class(), Class::Integer(_) | Class::Float(_))
        && Packed::of(datatype).is_some()
}

/// Where one record starts with the other, the host copies that start whole, padding and all.
fn copies_gaps(from: &Compound, to: &Compound) -> bool {
    let (mut bytes, mut end) = (0, 0);
    let is_start = from.members_by_offset().zip(to.members_by_offset()).all(|(from, to)| {
        (bytes, end) = (bytes + to.datatype.size(), to.end());
        (&from.name, from.offset, &from.datatype) == (&to.name, to.offset, &to.datatype)
    });
    is_start && bytes < end
}
