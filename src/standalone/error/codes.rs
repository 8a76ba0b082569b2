//! Error classes, and their major and minor codes: HDF5's, and those that a program adds.

use super::text::Text;
use crate::abi::{H5E_MAJOR, H5E_MINOR, H5E_type_t, herr_t, hid_t};
use crate::argument::{string, write_optional};
use crate::failure::{Cause, Failure, Result};
use crate::host::{enter, enter_keeping_errors};
use crate::registry::{Kind, Object, Registry};
use core::ffi::{CStr, c_char};
use libc::ssize_t;

/// Who raised an error.
#[derive(Clone)]
pub(super) struct ErrorClass {
    pub name: Text,
    pub library: Text,
    pub version: Text,
}

/// What a code stands for.
#[derive(Clone)]
pub(super) struct ErrorMessage {
    class: hid_t,
    level: H5E_type_t,
    pub text: Text,
}

pub mod classes {
    use super::ErrorClass;
    use super::Text::Fixed;

    const HDF5: ErrorClass =
        ErrorClass { name: Fixed(c"HDF5"), library: Fixed(c"HDF5"), version: Fixed(c"2.2.0") };

    include!(concat!(env!("OUT_DIR"), "/ErrorClass.rs"));
}

pub mod messages {
    use super::classes::H5E_ERR_CLS_g;
    use super::{CStr, ErrorMessage, H5E_MAJOR, H5E_MINOR, Text};

    const fn major(text: &'static CStr) -> ErrorMessage {
        ErrorMessage { class: H5E_ERR_CLS_g, level: H5E_MAJOR, text: Text::Fixed(text) }
    }

    const fn minor(text: &'static CStr) -> ErrorMessage {
        ErrorMessage { class: H5E_ERR_CLS_g, level: H5E_MINOR, text: Text::Fixed(text) }
    }

    include!(concat!(env!("OUT_DIR"), "/ErrorMessage.rs"));
}

static CLASSES: Registry<ErrorClass> = Registry::new();
static MESSAGES: Registry<ErrorMessage> = Registry::new();

impl Object for ErrorClass {
    const KIND: Kind = Kind::ErrorClass;
    type View = Self;

    fn view(&mut self) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Object for ErrorMessage {
    const KIND: Kind = Kind::ErrorMessage;
    type View = Self;

    fn view(&mut self) -> Result<Self> {
        Ok(self.clone())
    }
}

/// The major and minor code of a failure.
pub(super) fn of(cause: Cause) -> (hid_t, hid_t) {
    use messages::*;
    match cause {
        Cause::BadValue => (H5E_ARGS_g, H5E_BADVALUE_g),
        Cause::BadId => (H5E_ARGS_g, H5E_BADTYPE_g),
        Cause::UnknownId => (H5E_ID_g, H5E_BADID_g),
        Cause::Dataspace => (H5E_DATASPACE_g, H5E_BADRANGE_g),
        Cause::Conversion => (H5E_DATATYPE_g, H5E_CANTCONVERT_g),
        Cause::Callback => (H5E_DATASET_g, H5E_CALLBACK_g),
        Cause::OutOfMemory => (H5E_RESOURCE_g, H5E_CANTALLOC_g),
        Cause::Internal => (H5E_LIB_g, H5E_SYSTEM_g),
    }
}

pub(super) fn class(id: hid_t) -> Result<ErrorClass> {
    CLASSES.view_or_predefined(id, &classes::PREDEFINED)
}

pub(super) fn message(id: hid_t) -> Result<ErrorMessage> {
    MESSAGES.view_or_predefined(id, &messages::PREDEFINED)
}

/// Writes what fits of `text`, with a final zero, and returns its whole length.
///
/// # Safety
/// `buffer` is null or has room for `size` bytes.
unsafe fn write_text(text: &CStr, buffer: *mut c_char, size: usize) -> ssize_t {
    if let Some(room) = size.checked_sub(1) {
        let bytes = text.to_bytes().iter().copied().take(room).chain([0]);
        // SAFETY: those are at most `size` bytes.
        unsafe { write_optional(buffer.cast(), bytes) };
    }
    text.count_bytes().cast_signed()
}

/// Makes a class for a program's or library's own errors. The three strings head them in print.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Eregister_class(
    cls_name: *const c_char,
    lib_name: *const c_char,
    version: *const c_char,
) -> hid_t {
    enter(c"H5Eregister_class", -1, || {
        // SAFETY: each pointer is null or a string.
        let copy = |text, name| Result::Ok(Text::copy_of(unsafe { string(text, name) }?)?);
        CLASSES.insert(ErrorClass {
            name: copy(cls_name, "cls_name")?,
            library: copy(lib_name, "lib_name")?,
            version: copy(version, "version")?,
        })
    })
}

/// Closes a class and its messages. Errors that are on a stack can still be printed.
#[unsafe(no_mangle)]
pub extern "C" fn H5Eunregister_class(class_id: hid_t) -> herr_t {
    enter(c"H5Eunregister_class", -1, || {
        CLASSES.release_unless_predefined(class_id)?;
        close_orphans(class_id);
        Ok(0)
    })
}

/// Closes the messages of `id`, if that was a class and its last reference is gone.
pub(crate) fn close_orphans(id: hid_t) {
    if Kind::of(id) == Some(Kind::ErrorClass) && class(id).is_err() {
        MESSAGES.close_where(|message| message.class == id);
    }
}

/// Returns the length of a class's name, and writes what fits in `size` bytes unless `name` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Eget_class_name(
    class_id: hid_t,
    name: *mut c_char,
    size: usize,
) -> ssize_t {
    enter(c"H5Eget_class_name", -1, || {
        // SAFETY: the caller vouches for the room.
        Ok(unsafe { write_text(&class(class_id)?.name, name, size) })
    })
}

/// Makes a major or minor code in a class. Close it with `H5Eclose_msg`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Ecreate_msg(
    cls: hid_t,
    msg_type: H5E_type_t,
    msg: *const c_char,
) -> hid_t {
    enter(c"H5Ecreate_msg", -1, || {
        if !matches!(msg_type, H5E_MAJOR | H5E_MINOR) {
            let message = format_args!("msg_type is {msg_type}, not H5E_MAJOR or H5E_MINOR");
            return Err(Failure::bad_value(message));
        }
        // SAFETY: the pointer is null or a string.
        let text = Text::copy_of(unsafe { string(msg, "msg") }?)?;
        class(cls)?;
        MESSAGES.insert(ErrorMessage { class: cls, level: msg_type, text })
    })
}

/// Closes a code. Errors that are on a stack can still be printed.
#[unsafe(no_mangle)]
pub extern "C" fn H5Eclose_msg(err_id: hid_t) -> herr_t {
    enter(c"H5Eclose_msg", -1, || MESSAGES.release_unless_predefined(err_id).map(|()| 0))
}

/// Returns the length of a code's text, and writes what fits in `size` bytes. Either pointer may be
/// null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Eget_msg(
    msg_id: hid_t,
    msg_type: *mut H5E_type_t,
    msg: *mut c_char,
    size: usize,
) -> ssize_t {
    enter_keeping_errors(c"H5Eget_msg", -1, || {
        let message = message(msg_id)?;
        // SAFETY: the caller vouches for the room.
        unsafe {
            write_optional(msg_type, [message.level]);
            Ok(write_text(&message.text, msg, size))
        }
    })
}

fn allocated_text(id: hid_t, level: H5E_type_t) -> Result<*mut c_char> {
    let message = message(id)?;
    if message.level != level {
        let wanted = if level == H5E_MAJOR { "major" } else { "minor" };
        return Err(Failure::bad_value(format_args!("id {id} is not a {wanted} code")));
    }
    // SAFETY: the text ends with a zero.
    let copy = unsafe { libc::strdup(message.text.as_ptr()) };
    crate::standalone::memory::obtained(copy.cast(), message.text.count_bytes() + 1)
        .map(<*mut _>::cast)
}

/// The text of a major code, or null on failure. Free it with `H5free_memory`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Eget_major(maj: hid_t) -> *mut c_char {
    enter_keeping_errors(c"H5Eget_major", std::ptr::null_mut(), || allocated_text(maj, H5E_MAJOR))
}

/// The text of a minor code, or null on failure. Free it with `H5free_memory`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Eget_minor(min: hid_t) -> *mut c_char {
    enter_keeping_errors(c"H5Eget_minor", std::ptr::null_mut(), || allocated_text(min, H5E_MINOR))
}
