//! Tells whether the program has registered a conversion for a pair of types. HDF5 has no call for
//! that, but it gives the function that it would run, which is either its own code or not.

use super::datatype::with_id;
use super::error::quietly;
use super::ffi::{self, H5T_cdata_t, predefined};
use super::lock::exclusively;
use crate::abi::{H5E_DEFAULT, hid_t};
use core::ffi::{CStr, c_int, c_void};
use h5slab_engine::datatype::{Class, Datatype};
use std::ops::Range;
use std::ptr::{self, null_mut};

/// Two types that the host has ids for.
pub type Whole<'a> = ((&'a Datatype, &'a Datatype), (hid_t, hid_t));

/// For the two types of `whole`, or for a part of each.
pub fn for_part(src: &Datatype, dst: &Datatype, whole: Whole) -> bool {
    // The host reads out of bounds when it looks for the conversion of an empty compound.
    let is_empty =
        |part: &Datatype| matches!(part.class(), Class::Compound(all) if all.members().is_empty());
    !(src.any_part(&is_empty) || dst.any_part(&is_empty))
        && with_ids(src, dst, whole, for_ids).unwrap_or(false)
}

/// Calls `body` with ids for the two types of `whole`, or for a part of each.
pub fn with_ids<R>(
    src: &Datatype,
    dst: &Datatype,
    (types, ids): Whole,
    body: impl FnOnce(hid_t, hid_t) -> R,
) -> Option<R> {
    if ptr::eq(src, types.0) && ptr::eq(dst, types.1) {
        return Some(body(ids.0, ids.1));
    }
    quietly(|| with_id(src, |src| with_id(dst, |dst| Ok(body(src, dst))))).ok()
}

pub fn for_ids(src: hid_t, dst: hid_t) -> bool {
    let (function, _) = quietly(|| find(src, dst));
    #[cfg(not(preloaded))]
    if super::register::is_ours(function) {
        return false;
    }
    let code = ffi::learnt().code.get_or_init(|| Box::new(Code::of_host()));
    !function.is_null()
        && (!code.addresses.contains(&function.addr())
            || code.is_shared_with_program && is_marked(src, dst))
}

/// The function, which is null if there is none, and its record.
fn find(src: hid_t, dst: hid_t) -> (*const c_void, *mut H5T_cdata_t) {
    let mut data = null_mut();
    // SAFETY: `data` has room for a pointer.
    let function = unsafe { ffi::H5Tfind(src, dst, &mut data) };
    if function.is_null() {
        // The call may yet succeed, with a conversion of ours.
        ffi::H5Eclear2(H5E_DEFAULT);
    }
    (function, data)
}

/// A host that is linked statically lies among the program's functions. There we go by its own mark:
/// in the private struct that ends with a conversion's record, a flag comes just before the function.
#[cold]
fn is_marked(src: hid_t, dst: hid_t) -> bool {
    /// The struct has at least so many words before the record, and its function is among them.
    const WORDS: usize = 12;
    let flag = || {
        let (function, data) = quietly(|| find(src, dst));
        let words = data.cast::<*const c_void>();
        // SAFETY: these words lie in the struct, which no other thread can free meanwhile.
        Ok(!function.is_null()
            && unsafe {
                let back = (1..WORDS).find(|&back| *words.sub(back) == function);
                back.is_some_and(|back| *words.sub(back + 1).cast::<u8>() != 0)
            })
    };
    exclusively(flag).unwrap_or(false)
}

/// The segment that holds the host's functions.
#[derive(Default)]
pub struct Code {
    addresses: Range<usize>,
    is_shared_with_program: bool,
}

impl Code {
    fn of_host() -> Self {
        struct Search {
            wanted: usize,
            found: Code,
        }

        unsafe extern "C" fn visit(
            module: *mut libc::dl_phdr_info,
            _: usize,
            search: *mut c_void,
        ) -> c_int {
            // SAFETY: the loader describes a module and its segments, and passes on our search.
            let (module, search, segments) = unsafe {
                let segments = ((*module).dlpi_phdr, (*module).dlpi_phnum.into());
                let segments = std::slice::from_raw_parts(segments.0, segments.1);
                (&*module, &mut *search.cast::<Search>(), segments)
            };
            let loaded = segments.iter().filter(|segment| segment.p_type == libc::PT_LOAD);
            let mut ranges = loaded.map(|segment| {
                let start = module.dlpi_addr.wrapping_add(segment.p_vaddr) as usize;
                start..start + segment.p_memsz as usize
            });
            let Some(addresses) = ranges.find(|range| range.contains(&search.wanted)) else {
                return 0;
            };
            // SAFETY: the name is a C string.
            let path = unsafe { CStr::from_ptr(module.dlpi_name) }.to_string_lossy();
            let is_library =
                path.rsplit('/').next().is_some_and(|name| name.starts_with("libhdf5"));
            search.found = Code { addresses, is_shared_with_program: !is_library };
            1
        }

        // The address of a public function may be that of a stub in the program. The function that
        // converts a type to itself cannot be replaced.
        let byte = predefined!(H5T_NATIVE_UCHAR_g);
        let mut search = Search { wanted: find(byte, byte).0.addr(), found: Code::default() };
        // SAFETY: `visit` takes such data.
        unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
        search.found
    }
}
