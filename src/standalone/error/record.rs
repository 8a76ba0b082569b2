//! One error, and the printed form of a stack of them.

use super::codes::{self, ErrorClass, ErrorMessage};
use super::stack;
use super::text::Text;
use crate::abi::{H5E_error1_t, H5E_error2_t, hid_t};
use crate::failure::{Failure, Result};
use std::ffi::CStr;
use std::io::Write;

/// Where an error arose.
#[derive(Clone)]
pub struct Place {
    pub file: Text,
    pub line: u32,
    pub function: Text,
}

/// It keeps what its ids stand for, so that it can be printed after they are closed.
#[derive(Clone)]
pub struct Record {
    class: (hid_t, ErrorClass),
    major: (hid_t, ErrorMessage),
    minor: (hid_t, ErrorMessage),
    place: Place,
    description: Text,
}

impl Record {
    pub fn new(place: Place, [class, major, minor]: [hid_t; 3], description: Text) -> Result<Self> {
        Ok(Self {
            class: (class, codes::class(class).map_err(|failure| failure.about("cls_id"))?),
            major: (major, codes::message(major).map_err(|failure| failure.about("maj_id"))?),
            minor: (minor, codes::message(minor).map_err(|failure| failure.about("min_id"))?),
            place,
            description,
        })
    }

    /// The message says what went wrong, so the library's own errors name no place in its source.
    pub fn of_failure(call: &'static CStr, failure: &Failure) -> Self {
        let (major, minor) = codes::of(failure.cause());
        let place = Place { file: Text::Fixed(c"h5slab"), line: 0, function: Text::Fixed(call) };
        let description =
            Text::of_words(&format!("{}: {}", call.to_string_lossy(), failure.message()));
        Self::new(place, [codes::classes::H5E_ERR_CLS_g, major, minor], description)
            .expect("the ids are predefined")
    }

    /// The pointers in the result last as long as `self`.
    pub fn for_c(&self) -> H5E_error2_t {
        H5E_error2_t {
            cls_id: self.class.0,
            maj_num: self.major.0,
            min_num: self.minor.0,
            line: self.place.line,
            func_name: self.place.function.as_ptr(),
            file_name: self.place.file.as_ptr(),
            desc: self.description.as_ptr(),
        }
    }

    pub fn for_older_c(&self) -> H5E_error1_t {
        let H5E_error2_t { maj_num, min_num, line, func_name, file_name, desc, .. } = self.for_c();
        H5E_error1_t { maj_num, min_num, func_name, file_name, line, desc }
    }
}

/// The latest error first, in HDF5's layout, with a heading wherever the library changes.
/// Bytes, because a program's strings need not be UTF-8.
pub fn print(records: &[Record], out: &mut dyn Write) {
    // A failed write is not reported, because the report would be printed in turn.
    let mut put = |fixed: &str, given: &CStr| {
        let _ = out.write_all(fixed.as_bytes()).and_then(|()| out.write_all(given.to_bytes()));
    };
    let mut previous_library = None;
    for (number, record) in records.iter().rev().enumerate() {
        let Record { class: (_, class), major, minor, place, description } = record;
        if previous_library.replace(&*class.library) != Some(&*class.library) {
            put("", &class.name);
            put("-DIAG: Error detected in ", &class.library);
            put(" (", &class.version);
            put(&format!(") thread {}", stack::thread_number()), c":\n");
        }
        put(&format!("  #{number:03}: "), &place.file);
        put(&format!(" line {} in ", place.line), &place.function);
        put(if description.is_empty() { "()" } else { "(): " }, description);
        put("\n    major: ", &major.1.text);
        put("\n    minor: ", &minor.1.text);
        put("\n", c"");
    }
}
