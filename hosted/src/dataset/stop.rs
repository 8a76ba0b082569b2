//! Why h5slab does not finish a read or a write.

use crate::abi::herr_t;
use crate::failure::Failure;
use crate::hosted::error::HostErrors;

use h5slab_engine::layout::SplitError;
use h5slab_engine::memory::OutOfMemory;
use h5slab_engine::plan::PlanError;

pub type Result<T> = std::result::Result<T, Stop>;

pub enum Stop {
    /// The host is to make the call, with the same arguments. Whatever has been moved so far is what
    /// it will move again.
    Left(Reason),
    Failed(Failure),
    /// A read or write of the host's has failed. Another try might succeed, although this one has lost
    /// a chunk that it could not flush.
    HostFailed(HostErrors),
    /// It has failed, and the host has said why.
    Reported,
}

macro_rules! reasons {
    ($($variant:ident: $words:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Reason {
            $($variant,)*
        }

        impl Reason {
            pub const ALL: &[Reason] = &[$(Self::$variant),*];

            #[cfg(preloaded)]
            pub fn words(self) -> &'static core::ffi::CStr {
                match self {
                    $(Self::$variant => $words,)*
                }
            }
        }
    };
}

// A new one also goes into the table in docs/faster-reads.md.
reasons! {
    Tiny: c"tiny",
    Small: c"small, and among the first of its dataset",
    NoGain: c"HDF5 is as fast",
    Cached: c"HDF5 may have the chunks in its cache",
    Filter: c"a filter that only HDF5 has",
    Unwritten: c"little or nothing is stored",
    Storage: c"a virtual, external or compact dataset",
    Pointers: c"variable-length data or references",
    Types: c"a conversion that only HDF5 does",
    Registered: c"a conversion that the program has registered",
    Selection: c"a selection that h5slab does not take",
    Properties: c"a transfer property that h5slab does not apply",
    Mpi: c"MPI-IO",
    Swmr: c"SWMR",
    Connector: c"another VOL connector",
    Nested: c"made from a callback of another",
    Doubt: c"HDF5 may refuse it",
}

impl Stop {
    /// Gives the reason why the call is left. Otherwise it has failed, and the error is one that is
    /// still to be reported.
    pub fn reason(self) -> crate::failure::Result<Option<Reason>> {
        match self {
            Self::Left(reason) => return Ok(Some(reason)),
            Self::Failed(failure) => return Err(failure),
            Self::HostFailed(errors) => errors.report(),
            Self::Reported => {}
        }
        Ok(None)
    }
}

impl From<Reason> for Stop {
    fn from(reason: Reason) -> Self {
        Self::Left(reason)
    }
}

/// The host is the judge of anything else that goes wrong, and says so in its own words.
macro_rules! left_in_doubt {
    ($($error:ty),*) => {$(
        impl From<$error> for Stop {
            fn from(_: $error) -> Self {
                Self::Left(Reason::Doubt)
            }
        }
    )*};
}
left_in_doubt!(Failure, OutOfMemory, PlanError, SplitError, std::io::Error);

/// For what `H5Dread` or `H5Dwrite` has just returned.
pub fn check_transfer(status: herr_t) -> Result<()> {
    if status < 0 { Err(Stop::HostFailed(HostErrors::take())) } else { Ok(()) }
}

/// Stops for `reason` unless the condition holds.
#[inline(always)]
pub fn require(holds: bool, reason: Reason) -> Result<()> {
    if holds { Ok(()) } else { Err(reason.into()) }
}
