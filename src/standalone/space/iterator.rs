//! Selection iterators.

use super::SPACES;
use crate::abi::{
    H5I_INVALID_HID, H5S_SEL_ITER_GET_SEQ_LIST_SORTED, H5S_SEL_ITER_SHARE_WITH_DATASPACE, herr_t,
    hid_t, hsize_t,
};
use crate::argument::buffer;
use crate::failure::{Cause, Failure, Result};
use crate::host::enter;
use crate::registry::{Kind, Object, Registry};
use core::ffi::c_uint;
use h5slab_engine::layout::{Layout, Sequences};

static ITERATORS: Registry<Sequences> = Registry::new();

impl Object for Sequences {
    const KIND: Kind = Kind::SelectionIterator;
    type View = ();

    fn view(&mut self) -> Result<()> {
        Ok(())
    }
}

/// An iterator touches no buffer, and rows past the last have offsets of their own.
fn layout_of(space_id: hid_t) -> Result<Layout> {
    SPACES.view(space_id).map(|layout| layout.clone()).or_else(|refusal| match refusal.cause() {
        Cause::Dataspace => SPACES
            .inspect(space_id, |space| Ok(Layout::of(&space.snapshot()?.with_enough_rows()?)?)),
        _ => Err(refusal),
    })
}

/// Makes an iterator over a selection, for elements of `elmt_size` bytes. The selection may pass its
/// extent only at the end of the first dimension. `flags` is 0 or `H5S_SEL_ITER_` flags. Changing or
/// closing the dataspace does not affect the iterator.
#[unsafe(no_mangle)]
pub extern "C" fn H5Ssel_iter_create(space_id: hid_t, elmt_size: usize, flags: c_uint) -> hid_t {
    enter(c"H5Ssel_iter_create", H5I_INVALID_HID, || {
        let layout = layout_of(space_id)?;
        if elmt_size == 0 {
            return Err(Failure::bad_value("elmt_size is 0"));
        }
        if flags & !(H5S_SEL_ITER_GET_SEQ_LIST_SORTED | H5S_SEL_ITER_SHARE_WITH_DATASPACE) != 0 {
            return Err(Failure::bad_value(format_args!(
                "flags is {flags:#x}, which has bits that are no H5S_SEL_ITER_ flag"
            )));
        }
        let rising = flags & H5S_SEL_ITER_GET_SEQ_LIST_SORTED != 0;
        ITERATORS.insert(Sequences::new(layout, elmt_size, rising)?)
    })
}

/// Lists the next contiguous runs, at most `maxseq` of them with at most `maxelmts` elements in
/// all: their byte offsets in `off` and their byte lengths in `len`. `nseq` and `nelmts` receive
/// the numbers of runs and of elements, which are 0 at the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Ssel_iter_get_seq_list(
    sel_iter_id: hid_t,
    maxseq: usize,
    maxelmts: usize,
    nseq: *mut usize,
    nelmts: *mut usize,
    off: *mut hsize_t,
    len: *mut usize,
) -> herr_t {
    enter(c"H5Ssel_iter_get_seq_list", -1, || {
        buffer(nseq, "nseq")?;
        buffer(nelmts, "nelmts")?;
        buffer(off, "off")?;
        buffer(len, "len")?;
        // SAFETY: the caller passes arrays with room for `maxseq` values, and `index` is below that.
        let put = move |index, offset, length| unsafe {
            off.add(index).write(offset);
            len.add(index).write(length);
        };
        let listed =
            ITERATORS.edit(sel_iter_id, |runs| Ok(runs.list(maxseq, maxelmts as u64, put)))?;
        // SAFETY: neither is null, and the caller passes room for a value in each.
        unsafe {
            nseq.write(listed.runs);
            nelmts.write(listed.elements as usize);
        }
        Ok(0)
    })
}

/// Puts an iterator at the start of the selection of `space_id`. Its element size and flags stay.
#[unsafe(no_mangle)]
pub extern "C" fn H5Ssel_iter_reset(sel_iter_id: hid_t, space_id: hid_t) -> herr_t {
    enter(c"H5Ssel_iter_reset", -1, || {
        let layout = layout_of(space_id)?;
        ITERATORS.edit(sel_iter_id, |runs| Ok(runs.restart(layout)?))?;
        Ok(0)
    })
}

/// Gives up one reference to a selection iterator.
#[unsafe(no_mangle)]
pub extern "C" fn H5Ssel_iter_close(sel_iter_id: hid_t) -> herr_t {
    enter(c"H5Ssel_iter_close", -1, || ITERATORS.release(sel_iter_id).map(|_| 0))
}
