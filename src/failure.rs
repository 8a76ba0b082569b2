//! Why a call failed, in the terms of HDF5's error stack.

use crate::abi::herr_t;
use h5slab_engine::convert::ConvertError;
use h5slab_engine::datatype::{self, TypeError};
use h5slab_engine::memory::OutOfMemory;
use h5slab_engine::plan::PlanError;
use h5slab_engine::space::{self, SpaceError};
use h5slab_engine::wire::WireError;
use std::ffi::CStr;
use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Failure>;

/// The kind of a failure. Each library maps it to one of HDF5's major and minor codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A null pointer, or a value outside what the call accepts.
    BadValue,
    /// An id that is closed, was never issued or is of another kind.
    BadId,
    /// The same, in a call that takes an id of any kind.
    UnknownId,
    Dataspace,
    Conversion,
    Callback,
    OutOfMemory,
    /// Stored data that cannot be what was written.
    #[cfg(hosted)]
    Damaged,
    /// A panic: a fault of the library's own.
    Internal,
}

/// Boxed, so that the result of a call that succeeds stays in registers.
#[derive(Debug)]
pub struct Failure(Box<(Cause, String)>);

impl Failure {
    #[cold]
    pub fn new(cause: Cause, message: impl Display) -> Self {
        Self(Box::new((cause, message.to_string())))
    }

    #[cold]
    pub fn bad_value(message: impl Display) -> Self {
        Self::new(Cause::BadValue, message)
    }

    /// Names the argument that the failure is about, for calls with several of one kind.
    #[cold]
    pub fn about(self, argument: &str) -> Self {
        Self::new(self.cause(), format_args!("{argument}: {}", self.message()))
    }

    pub fn cause(&self) -> Cause {
        self.0.0
    }

    pub fn message(&self) -> &str {
        &self.0.1
    }
}

impl From<SpaceError> for Failure {
    #[cold]
    fn from(error: SpaceError) -> Self {
        match error {
            SpaceError::OutOfMemory(error) => error.into(),
            _ => Self::new(Cause::Dataspace, error),
        }
    }
}

impl From<TypeError> for Failure {
    #[cold]
    fn from(error: TypeError) -> Self {
        match error {
            TypeError::OutOfMemory(error) => error.into(),
            TypeError::WrongKind { .. } => Self::new(Cause::BadId, error),
            _ => Self::bad_value(error),
        }
    }
}

impl From<WireError> for Failure {
    fn from(error: WireError) -> Self {
        match error {
            WireError::OutOfMemory(error) => error.into(),
            _ => Self::bad_value(error),
        }
    }
}

impl From<space::encoding::EncodingError> for Failure {
    fn from(error: space::encoding::EncodingError) -> Self {
        match error {
            space::encoding::EncodingError::Wire(error) => error.into(),
            space::encoding::EncodingError::Space(error) => error.into(),
            _ => Self::bad_value(error),
        }
    }
}

impl From<datatype::encoding::EncodingError> for Failure {
    fn from(error: datatype::encoding::EncodingError) -> Self {
        match error {
            datatype::encoding::EncodingError::Wire(error) => error.into(),
            datatype::encoding::EncodingError::Type(error) => error.into(),
            _ => Self::bad_value(error),
        }
    }
}

impl From<OutOfMemory> for Failure {
    fn from(error: OutOfMemory) -> Self {
        Self::new(Cause::OutOfMemory, error)
    }
}

impl From<ConvertError> for Failure {
    #[cold]
    fn from(error: ConvertError) -> Self {
        Self::new(cause_of(&error), error)
    }
}

fn cause_of(error: &ConvertError) -> Cause {
    match error {
        ConvertError::OutOfMemory(_) | ConvertError::HandlerOutOfMemory => Cause::OutOfMemory,
        _ => Cause::Conversion,
    }
}

impl From<PlanError> for Failure {
    #[cold]
    fn from(error: PlanError) -> Self {
        let cause = match &error {
            PlanError::Stopped { error, .. } => cause_of(error),
            PlanError::OutOfMemory(_) => Cause::OutOfMemory,
            _ => Cause::BadValue,
        };
        Self::new(cause, error)
    }
}

/// A program's text for a message. It is cut short, so that a failure needs little memory.
pub fn excerpt(text: &CStr) -> String {
    const SHOWN: usize = 1000;
    let text = text.to_bytes();
    let shown = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    [&*shown, if text.len() > SHOWN { "..." } else { "" }].concat()
}

/// Passes on what a user's callback returned, unless it is negative.
#[inline(always)]
pub fn check_callback(returned: herr_t) -> Result<herr_t> {
    #[cold]
    fn failed(returned: herr_t) -> Failure {
        Failure::new(Cause::Callback, format_args!("the callback failed: it returned {returned}"))
    }
    if returned < 0 { Err(failed(returned)) } else { Ok(returned) }
}
