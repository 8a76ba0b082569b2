//! The strings of errors, which may be of any length.

use h5slab_engine::memory::{OutOfMemory, copy_of};
use std::ffi::{CStr, CString};
use std::ops::Deref;
use std::sync::Arc;

/// A clone allocates nothing, so stacks can be copied and walked when memory is short.
#[derive(Clone)]
pub enum Text {
    Fixed(&'static CStr),
    Shared(Arc<CString>),
}

impl Text {
    /// A copy of a program's string.
    pub fn copy_of(text: &CStr) -> Result<Self, OutOfMemory> {
        let copy = CString::from_vec_with_nul(copy_of(text.to_bytes_with_nul())?);
        Ok(Self::Shared(Arc::new(copy.expect("it was a C string"))))
    }

    /// The library's own words, which are few.
    pub fn of_words(words: &str) -> Self {
        Self::Shared(Arc::new(CString::new(words.replace('\0', "\\0")).unwrap_or_default()))
    }
}

impl Deref for Text {
    type Target = CStr;

    fn deref(&self) -> &CStr {
        match self {
            Self::Fixed(text) => text,
            Self::Shared(text) => text,
        }
    }
}
