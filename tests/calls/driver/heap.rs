//! Variable-length data: how elements point to it, and a memory manager that keeps accounts.

use super::c::*;
use super::succeeds;
use super::types::{self, Type};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::CStr;
use std::slice;
use std::sync::LazyLock;

const WORD: usize = size_of::<usize>();
/// What new memory holds, and as a pointer no address.
const JUNK: u8 = 0xa5;

thread_local! {
    /// The size of each block that the library has allocated and not freed. Only the thread that
    /// calls the library may do either.
    static LEDGER: RefCell<BTreeMap<usize, usize>> = RefCell::default();
}

/// The transfer list with that manager. It stays open.
pub static COUNTED: LazyLock<hid_t> = LazyLock::new(|| {
    let list = call!(H5Pcreate(H5P_CLS_DATASET_XFER_ID_g));
    let status =
        call!(H5Pset_vlen_mem_manager(list, Some(allocate), null_mut(), Some(free), null_mut()));
    succeeds(status, true);
    list
});

unsafe extern "C" fn allocate(bytes: usize, _: *mut c_void) -> *mut c_void {
    // SAFETY: the new block has that many bytes.
    let block = unsafe { libc::memset(libc::malloc(bytes), JUNK.into(), bytes) };
    LEDGER.with_borrow_mut(|ledger| ledger.insert(block.expose_provenance(), bytes));
    block
}

unsafe extern "C" fn free(block: *mut c_void, _: *mut c_void) {
    let size = LEDGER.with_borrow_mut(|ledger| ledger.remove(&block.addr()));
    assert!(size.is_some(), "{block:?} is freed, but is not allocated");
    // SAFETY: the ledger had it from `malloc`.
    unsafe { libc::free(block) };
}

#[track_caller]
pub fn check_all_freed() {
    LEDGER.with_borrow(|ledger| assert!(ledger.is_empty(), "leaked blocks: {ledger:x?}"));
}

/// The block that the library has allocated, through `dxpl`, at `address`.
pub fn allocated<'a>(dxpl: hid_t, address: usize, bytes: usize) -> &'a [u8] {
    assert_ne!(address, 0, "a null pointer instead of {bytes} bytes");
    if dxpl == *COUNTED {
        let size = LEDGER.with_borrow(|ledger| ledger.get(&address).copied());
        assert_eq!(size, Some(bytes), "the size of the block at {address:#x}");
    }
    at(address, bytes)
}

fn at<'a>(address: usize, bytes: usize) -> &'a [u8] {
    // SAFETY: the callers have the address of a live block of that size from an element.
    unsafe { slice::from_raw_parts(std::ptr::with_exposed_provenance(address), bytes) }
}

fn word(bytes: &[u8]) -> usize {
    usize::from_ne_bytes(*bytes.first_chunk().unwrap())
}

/// The pointer of a sequence or a variable-length string, which is its last word.
pub fn address(element: &[u8]) -> usize {
    word(&element[element.len() - WORD..])
}

/// Sets a sequence or a variable-length string. Only the first has a length.
pub fn point(element: &mut [u8], length: usize, address: usize) {
    let words = [length, address].map(usize::to_ne_bytes);
    element.copy_from_slice(&words.as_flattened()[2 * WORD - element.len()..]);
}

/// The items of a sequence or the text of a string. `None` for an empty sequence or a null string.
pub fn contents<'a>(model: &Type, element: &'a [u8]) -> Option<&'a [u8]> {
    match model {
        Type::Text(text) if text.size.is_some() => Some(text.unpadded(element)),
        Type::Sequence(item) => {
            (word(element) > 0).then(|| at(address(element), word(element) * item.size()))
        }
        _ => (address(element) != 0).then(|| {
            // SAFETY: a source's string has a terminator, and lives as long as its trial.
            unsafe { CStr::from_ptr(at(address(element), 1).as_ptr().cast()) }.to_bytes()
        }),
    }
}

/// Has the library free what `elements` point to. Each is followed by one that is not selected.
pub fn reclaim(model: &Type, dxpl: hid_t, elements: &[Vec<u8>]) {
    let with_junk = |element: &Vec<u8>| [element.clone(), vec![JUNK; model.size()]].concat();
    let mut array = Vec::from_iter(elements.iter().flat_map(with_junk));
    let (id, count) = (types::build(model), elements.len() as u64);
    let space = call!(H5Screate_simple(1, &(2 * count), null()));
    succeeds(call!(H5Sselect_hyperslab(space, H5S_SELECT_SET, &0, &2, &count, null())), true);
    succeeds(call!(H5Treclaim(id, space, dxpl, array.as_mut_ptr().cast())), true);
    assert_eq!(array, with_junk(&vec![0; model.size()]).repeat(elements.len()));
    assert_eq!((call!(H5Sclose(space)), call!(H5Tclose(id))), (0, 0));
}
