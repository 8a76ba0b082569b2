//! Any number of hosts, whose names are looked up as the program runs. A thread says which one it
//! calls with [`Binding::serve`].

use super::{Functions, Learnt};
use crate::abi::*;
use core::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::cell::Cell;
use std::ptr::NonNull;

/// Gives the address that a name has in one HDF5.
pub type Find<'a> = &'a dyn Fn(&'static CStr) -> Option<NonNull<c_void>>;
/// The error is the name that was not found.
pub type Found<T> = Result<T, &'static CStr>;

/// # Safety
/// `T` is a pointer to what HDF5 has under that name.
pub unsafe fn look_up<T>(find: Find, name: &'static str) -> Found<T> {
    let name = CStr::from_bytes_with_nul(name.as_bytes()).expect("it ends with its only zero");
    // SAFETY: the caller's promise.
    find(name).map(|address| unsafe { std::mem::transmute_copy(&address) }).ok_or(name)
}

macro_rules! functions {
    (safe { $(fn $safe:ident($($given:ident: $kind:ty),*) -> $gives:ty;)* }
     unsafe { $(fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty;)* }) => {
        pub struct Functions {
            $($safe: extern "C" fn($($kind),*) -> $gives,)*
            $($name: unsafe extern "C" fn($($type),*) -> $result,)*
        }

        impl Functions {
            fn find(find: Find) -> Found<Self> {
                // SAFETY: each field has the signature of the function that it is named for.
                unsafe {
                    Ok(Self {
                        $($safe: look_up(find, concat!(stringify!($safe), "\0"))?,)*
                        $($name: look_up(find, concat!(stringify!($name), "\0"))?,)*
                    })
                }
            }
        }

        $(#[inline(always)]
        pub fn $safe($($given: $kind),*) -> $gives {
            (current().functions.$safe)($($given),*)
        })*

        $(#[inline(always)]
        #[allow(clippy::too_many_arguments)]
        pub unsafe fn $name($($parameter: $type),*) -> $result {
            // SAFETY: the same contract.
            unsafe { (current().functions.$name)($($parameter),*) }
        })*
    };
}
pub(super) use functions;

macro_rules! variables {
    ($($name:ident)*) => {
        pub struct Variables {
            $(pub $name: *const hid_t,)*
        }

        impl Variables {
            fn find(find: Find) -> Found<Self> {
                // SAFETY: each is an id.
                unsafe { Ok(Self { $($name: look_up(find, concat!(stringify!($name), "\0"))?,)* }) }
            }
        }
    };
}

variables! {
    H5E_ERR_CLS_g H5E_ARGS_g H5E_DATASET_g H5E_DATASPACE_g H5E_DATATYPE_g H5E_INTERNAL_g
    H5E_RESOURCE_g H5E_BADRANGE_g H5E_BADTYPE_g H5E_BADVALUE_g H5E_CALLBACK_g H5E_CANTALLOC_g
    H5E_CANTCONVERT_g H5E_READERROR_g H5E_SYSTEM_g
    H5P_CLS_DATASET_XFER_ID_g H5P_CLS_FILE_ACCESS_ID_g H5P_LST_DATASET_XFER_ID_g
    H5T_NATIVE_DOUBLE_g H5T_NATIVE_FLOAT_g H5T_NATIVE_INT_g H5T_NATIVE_UINT_g H5T_NATIVE_SCHAR_g
    H5T_NATIVE_UCHAR_g H5T_NATIVE_SHORT_g H5T_NATIVE_USHORT_g H5T_NATIVE_LONG_g H5T_NATIVE_ULONG_g
    H5T_NATIVE_LLONG_g H5T_NATIVE_ULLONG_g H5T_NATIVE_INT8_g H5T_NATIVE_UINT8_g H5T_NATIVE_INT16_g
    H5T_NATIVE_UINT16_g H5T_NATIVE_INT32_g H5T_NATIVE_UINT32_g H5T_NATIVE_INT64_g H5T_NATIVE_UINT64_g
}

/// The id in one of the host's variables: negative until the host has started.
macro_rules! predefined {
    ($name:ident) => {
        // SAFETY: the host stays loaded, and writes it only while it starts or stops.
        unsafe { *$crate::hosted::ffi::current().variables.$name }
    };
}
pub(in crate::hosted) use predefined;

type Text = *const c_char;
type Bytes = *mut c_void;
type Push =
    unsafe extern "C" fn(hid_t, Text, Text, c_uint, hid_t, hid_t, hid_t, Text, ...) -> herr_t;
type OldHandlerCalls = (
    unsafe extern "C" fn(&mut H5E_auto1_t, &mut Bytes) -> herr_t,
    unsafe extern "C" fn(H5E_auto1_t, Bytes) -> herr_t,
);

/// The calls that were given the size of their buffer in HDF5 2.0.
enum Buffered {
    Unsized {
        decode: unsafe extern "C" fn(*const c_void) -> hid_t,
        read_chunk: unsafe extern "C" fn(hid_t, hid_t, *const hsize_t, &mut u32, Bytes) -> herr_t,
    },
    Sized {
        decode: unsafe extern "C" fn(*const c_void, usize) -> hid_t,
        read_chunk: unsafe extern "C" fn(
            hid_t,
            hid_t,
            *const hsize_t,
            &mut u32,
            Bytes,
            &mut usize,
        ) -> herr_t,
    },
}

/// One HDF5.
pub struct Binding {
    pub(super) functions: Functions,
    pub variables: Variables,
    push: Push,
    buffered: Buffered,
    /// An HDF5 may be built without either.
    old_handler: Option<OldHandlerCalls>,
    mpi_atomicity: Option<unsafe extern "C" fn(hid_t, &mut c_uint) -> herr_t>,
    learnt: Learnt,
}

thread_local! {
    static CURRENT: Cell<Option<&'static Binding>> = const { Cell::new(None) };
}

#[inline(always)]
pub fn current() -> &'static Binding {
    CURRENT.get().expect("only a thread that serves a host calls it")
}

impl Binding {
    /// # Safety
    /// The addresses are those of one HDF5 from 1.12 to 2.x, which stays loaded.
    pub unsafe fn new(find: Find) -> Found<Self> {
        // SAFETY: each field has the signature of the function that it is given.
        unsafe {
            let buffered = match look_up(find, "H5Tdecode2\0") {
                Ok(decode) => {
                    Buffered::Sized { decode, read_chunk: look_up(find, "H5Dread_chunk2\0")? }
                }
                Err(_) => Buffered::Unsized {
                    decode: look_up(find, "H5Tdecode\0")?,
                    read_chunk: look_up(find, "H5Dread_chunk\0")?,
                },
            };
            let get = look_up(find, "H5Eget_auto1\0").ok();
            Ok(Self {
                functions: Functions::find(find)?,
                variables: Variables::find(find)?,
                push: look_up(find, "H5Epush2\0")?,
                buffered,
                old_handler: get.zip(look_up(find, "H5Eset_auto1\0").ok()),
                mpi_atomicity: look_up(find, "H5Fget_mpi_atomicity\0").ok(),
                learnt: Learnt::new(),
            })
        }
    }

    /// Runs `calls`, which must not unwind, with this as the host. A callback may serve another.
    #[inline(always)]
    pub fn serve<R>(&'static self, calls: impl FnOnce() -> R) -> R {
        let outer = CURRENT.replace(Some(self));
        let result = calls();
        CURRENT.set(outer);
        result
    }
}

#[inline(always)]
pub fn learnt() -> &'static Learnt {
    &current().learnt
}

// The rest do what those of linked.rs do, under the same contracts.

#[allow(clippy::too_many_arguments)]
pub unsafe fn H5Epush2(
    stack: hid_t,
    file: Text,
    func: Text,
    line: c_uint,
    class: hid_t,
    major: hid_t,
    minor: hid_t,
    format: Text,
    argument: Text,
) -> herr_t {
    // SAFETY: the same contract.
    unsafe { (current().push)(stack, file, func, line, class, major, minor, format, argument) }
}

pub unsafe fn h5slab_private_decode_type(bytes: *const c_void, size: usize) -> hid_t {
    // SAFETY: the same contract.
    unsafe {
        match current().buffered {
            Buffered::Unsized { decode, .. } => decode(bytes),
            Buffered::Sized { decode, .. } => decode(bytes, size),
        }
    }
}

pub unsafe fn h5slab_private_swap_old_handler(func: &mut H5E_auto1_t, data: &mut Bytes) {
    let (Some((get, set)), new) = (current().old_handler, (*func, *data)) else { return };
    // SAFETY: the same contract.
    unsafe {
        if get(func, data) >= 0 {
            set(new.0, new.1);
        }
    }
}

pub unsafe fn h5slab_private_read_chunk(
    dset: hid_t,
    origin: *const hsize_t,
    skipped: &mut u32,
    bytes: Bytes,
    size: &mut usize,
) -> herr_t {
    // SAFETY: the same contract.
    unsafe {
        match current().buffered {
            Buffered::Unsized { read_chunk, .. } => {
                read_chunk(dset, H5P_DEFAULT, origin, skipped, bytes)
            }
            Buffered::Sized { read_chunk, .. } => {
                read_chunk(dset, H5P_DEFAULT, origin, skipped, bytes, size)
            }
        }
    }
}

pub fn h5slab_private_uses_mpi(file: hid_t) -> c_int {
    // SAFETY: the flag has room for either form of `hbool_t`.
    current().mpi_atomicity.is_some_and(|get| unsafe { get(file, &mut 0) } >= 0).into()
}
