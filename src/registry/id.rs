//! The bits of an id: the kind in the top byte, as in HDF5, then a generation, then a slot's index.
//! Predefined objects have generation 0, which no slot issues.

use crate::abi::hid_t;
use crate::failure::{Cause, Failure};

const KIND_SHIFT: u32 = 56;
const GENERATION_SHIFT: u32 = 32;
pub const FIRST_GENERATION: u32 = 1;
pub const LAST_GENERATION: u32 = (1 << (KIND_SHIFT - GENERATION_SHIFT)) - 1;

/// What an id names. The numbers are those of HDF5's `H5I_type_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Datatype = 3,
    Dataspace = 4,
    PropertyClass = 10,
    PropertyList = 11,
    ErrorClass = 12,
    ErrorMessage = 13,
    ErrorStack = 14,
    SelectionIterator = 15,
    /// HDF5 numbers its kinds below 127, those that programs register too.
    Plan = 127,
    /// A host would need 2^32 ids of its last kind to issue one of these.
    Request = 126,
    Exchange = 125,
    Stream = 124,
}

impl Kind {
    const ALL: [Kind; 12] = [
        Kind::Datatype,
        Kind::Dataspace,
        Kind::PropertyClass,
        Kind::PropertyList,
        Kind::ErrorStack,
        Kind::ErrorClass,
        Kind::ErrorMessage,
        Kind::SelectionIterator,
        Kind::Plan,
        Kind::Request,
        Kind::Exchange,
        Kind::Stream,
    ];

    pub fn of(id: hid_t) -> Option<Kind> {
        Kind::ALL.into_iter().find(|&kind| kind as hid_t == id >> KIND_SHIFT)
    }

    /// The id of the predefined object with this number.
    pub const fn predefined(self, number: u32) -> hid_t {
        compose(self, 0, number)
    }

    /// The inverse of [`Self::predefined`].
    #[inline]
    pub fn predefined_number(self, id: hid_t) -> Option<usize> {
        (id == self.predefined(index(id))).then_some(index(id) as usize)
    }

    /// Whether `id` names one of this kind's predefined objects.
    #[cfg(not(hosted))]
    pub fn is_predefined(self, id: hid_t) -> bool {
        let count = include!(concat!(env!("OUT_DIR"), "/predefined_count.rs"));
        self.predefined_number(id).is_some_and(|number| number < count)
    }

    fn noun(self) -> &'static str {
        match self {
            Kind::Datatype => "a datatype",
            Kind::Dataspace => "a dataspace",
            Kind::PropertyClass => "a property class",
            Kind::PropertyList => "a property list",
            Kind::ErrorStack => "an error stack",
            Kind::ErrorClass => "an error class",
            Kind::ErrorMessage => "an error message",
            Kind::SelectionIterator => "a selection iterator",
            Kind::Plan => "a plan",
            Kind::Request => "a request",
            Kind::Exchange => "an exchange",
            Kind::Stream => "a stream",
        }
    }
}

pub const fn compose(kind: Kind, generation: u32, index: u32) -> hid_t {
    (kind as hid_t) << KIND_SHIFT | (generation as hid_t) << GENERATION_SHIFT | index as hid_t
}

pub const fn index(id: hid_t) -> u32 {
    id as u32
}

/// Says why `id` names no open object of the kind `wanted`.
#[cold]
pub fn refusal(id: hid_t, wanted: Kind) -> Failure {
    let wanted_noun = wanted.noun();
    let reason = match Kind::of(id) {
        Some(kind) if kind == wanted => {
            format!("is not open as {wanted_noun}: it was closed, or never issued")
        }
        Some(kind) => format!("is {}, not {wanted_noun}", kind.noun()),
        None => format!("is not {wanted_noun}"),
    };
    Failure::new(Cause::BadId, format_args!("id {id} {reason}"))
}
