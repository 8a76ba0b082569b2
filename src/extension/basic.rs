//! Decodes selections, datatypes and lists of loops into basic elements.

use super::abi::{
    h5slab_basic_run_t, h5slab_basic_runs_func_t, h5slab_loop_t, h5slab_loops_func_t,
};
use super::iterate::stop_unless_zero;
use crate::abi::{H5I_INVALID_HID, herr_t, hid_t, hsize_t, htri_t};
use crate::failure::{Failure, Result, check_callback};
use crate::host::{Host, enter};
use crate::{Library, argument};
use core::ffi::c_void;
use h5slab_engine::datatype::Datatype;
use h5slab_engine::layout::typemap::{
    Basic, BasicRun, Entry, Loops, Turn, TypeMap, TypeMapError, basics_of,
};
use h5slab_engine::memory::vec_for;

/// A batch of this many runs stays in the cache, whatever `max_runs` allows.
const LARGEST_BATCH: usize = 4096;

/// Counts the basic elements in a selection of elements of `type_id`. Arrays and compounds are taken
/// apart, an enum stands for its integer, and padding does not count; every other type is basic,
/// except that variable-length data is an error. Returns 1 if one basic type is all that `type_id`
/// holds, and `*basic_type` becomes a copy of it, which the caller closes. Otherwise it returns 0
/// and `*basic_type` becomes `H5I_INVALID_HID`. Either output may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_basic_count(
    space: hid_t,
    type_id: hid_t,
    count: *mut hsize_t,
    basic_type: *mut hid_t,
) -> htri_t {
    enter(c"h5slab_basic_count", -1, || {
        let layout = Library::layout(space)?;
        let (element, basics) = basics_of(&*Library::datatype(type_id)?)?;
        let total = element.count_in(&layout)?;
        let id = match element.basic() {
            Some(basic) if !basic_type.is_null() => {
                Library::create_type(&basics[basic.tag as usize])?
            }
            _ => H5I_INVALID_HID,
        };
        // SAFETY: each is null or has room for one value.
        unsafe {
            argument::write_optional(count, [total]);
            argument::write_optional(basic_type, [id]);
        }
        Ok(element.basic().is_some().into())
    })
}

/// Flattens a selection of elements of `type_id` into the longest runs of one basic type, in the
/// selection's order and, within an element, by offset. It starts at basic element `*position`, or
/// at 0 if `position` is null, hands `op` batches of at most `max_runs`, and advances `*position`
/// past each. If `op` returns a positive value, the walk stops and returns it, and another call can
/// resume; a negative one is an error. The ids in the runs last until the call returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_basic_runs(
    space: hid_t,
    type_id: hid_t,
    position: *mut hsize_t,
    max_runs: usize,
    op: h5slab_basic_runs_func_t,
    op_data: *mut c_void,
) -> herr_t {
    enter(c"h5slab_basic_runs", -1, || {
        let (layout, datatype) = (Library::layout(space)?, Library::datatype(type_id)?);
        let (element, basics) = basics_of(&datatype)?;
        let ids = LentTypes::new(&basics)?;
        // SAFETY: the caller vouches for the position and the callback.
        let mut batches = unsafe { Batches::new(position, max_runs, op, op_data) }?;
        let walk = element.each_run_in((&layout, datatype.size()), batches.done, |run| {
            batches.push(run, ids.0[run.basic.tag as usize])
        })?;
        batches.finish(walk)
    })
}

/// Describes a selection of elements of `type_id` as nested loops, for a library that builds its own
/// datatypes, and returns what one call of `op` with them returns. What repeats stays a loop, and
/// what lines up is fused. No loop has more than `max_count` turns or parts, which is at least 2.
/// The parts of two loops are the same, or have no loop in common. Basic types are those of
/// `h5slab_basic_count`, except that strings and opaque types are spelt as single bytes of their
/// class. The loops and their ids last until `op` returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_select_loops(
    space: hid_t,
    type_id: hid_t,
    max_count: hsize_t,
    op: h5slab_loops_func_t,
    op_data: *mut c_void,
) -> herr_t {
    enter(c"h5slab_select_loops", -1, || {
        let (layout, datatype) = (Library::layout(space)?, Library::datatype(type_id)?);
        let op = op.ok_or_else(|| argument::null("op"))?;
        if max_count < 2 {
            return Err(Failure::bad_value(format_args!(
                "max_count is {max_count}; it must be at least 2"
            )));
        }
        let Loops { entries, basics } = Loops::of(&layout, &datatype, max_count)?;
        let ids = LentTypes::new(&basics)?;
        let mut loops = vec_for(entries.len())?;
        loops.extend(entries.into_iter().map(|Entry { offset, count, stride, turn }| {
            let (size, basic_type, first, parts) = match turn {
                Turn::Basic(Basic { tag, size }) => (size, ids.0[tag as usize], 0, 0),
                Turn::Parts { first, len } => (0, H5I_INVALID_HID, first, len),
            };
            h5slab_loop_t { offset, count, stride, size, basic_type, first, parts }
        }));
        // SAFETY: the caller vouches for the callback.
        check_callback(unsafe { op(loops.as_ptr(), loops.len(), op_data) })
    })
}

/// `h5slab_basic_count` for the last of `num_loops` loops. A `basic_type` is any number that the
/// caller chooses, and is only compared and handed back. Without an element, it returns 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_loops_count(
    loops: *const h5slab_loop_t,
    num_loops: usize,
    count: *mut hsize_t,
    basic_type: *mut hid_t,
) -> htri_t {
    enter(c"h5slab_loops_count", -1, || {
        // SAFETY: the caller vouches for the loops, and each output is null or has room.
        unsafe {
            let map = listed(loops, num_loops)?;
            let tag = map.basic().map(|basic| basic.tag);
            argument::write_optional(count, [map.count()]);
            argument::write_optional(basic_type, [tag.unwrap_or(H5I_INVALID_HID)]);
            Ok(tag.is_some().into())
        }
    })
}

/// `h5slab_basic_runs` for the last of `num_loops` loops, whose types are as `h5slab_loops_count`
/// takes them. Each call reads all the loops.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_loops_runs(
    loops: *const h5slab_loop_t,
    num_loops: usize,
    position: *mut hsize_t,
    max_runs: usize,
    op: h5slab_basic_runs_func_t,
    op_data: *mut c_void,
) -> herr_t {
    enter(c"h5slab_loops_runs", -1, || {
        // SAFETY: the caller vouches for the loops, the position and the callback.
        let (map, mut batches) =
            unsafe { (listed(loops, num_loops)?, Batches::new(position, max_runs, op, op_data)?) };
        let walk = map.each_run(batches.done, |run| batches.push(run, run.basic.tag))?;
        batches.finish(walk)
    })
}

/// # Safety
/// `loops` is null or points to `len` loops.
unsafe fn listed(loops: *const h5slab_loop_t, len: usize) -> Result<TypeMap> {
    // SAFETY: the same contract.
    let loops = unsafe { argument::array(loops, len, "loops") }?;
    let mut entries = vec_for(len)?;
    entries.extend(loops.iter().map(|given| {
        let turn = match given.size {
            0 => Turn::Parts { first: given.first, len: given.parts },
            size => Turn::Basic(Basic { tag: given.basic_type, size }),
        };
        Entry { offset: given.offset, count: given.count, stride: given.stride, turn }
    }));
    Ok(TypeMap::new(entries)?)
}

/// Ids that last as long as a call, and the host's count of closes when they were made.
struct LentTypes(Vec<hid_t>, u64);

impl LentTypes {
    fn new(types: &[Datatype]) -> Result<Self> {
        Library::watch_for_close()?;
        let mut ids = Self(vec_for(types.len())?, Library::closes());
        for datatype in types {
            ids.0.push(Library::create_type(datatype)?);
        }
        Ok(ids)
    }
}

impl Drop for LentTypes {
    fn drop(&mut self) {
        // After a callback's `H5close`, they may be the program's own.
        if self.1 == Library::closes() {
            self.0.iter().for_each(|&id| Library::close_type(id));
        }
    }
}

/// Hands runs to the user's callback, and keeps the user's position.
struct Batches {
    runs: Vec<h5slab_basic_run_t>,
    max_runs: usize,
    /// The basic elements before `runs`.
    done: u64,
    position: *mut hsize_t,
    op: unsafe extern "C" fn(*const h5slab_basic_run_t, usize, *mut c_void) -> herr_t,
    op_data: *mut c_void,
}

type Walk = std::result::Result<(), herr_t>;

impl Batches {
    /// # Safety
    /// While this lives, `position` is null or points to a counter, and `op` may be called.
    unsafe fn new(
        position: *mut hsize_t,
        max_runs: usize,
        op: h5slab_basic_runs_func_t,
        op_data: *mut c_void,
    ) -> Result<Self> {
        let op = op.ok_or_else(|| argument::null("op"))?;
        if max_runs == 0 {
            return Err(Failure::bad_value("max_runs is 0; it must be at least 1"));
        }
        // SAFETY: the caller vouches for it.
        let done = unsafe { position.as_ref() }.copied().unwrap_or(0);
        let max_runs = max_runs.min(LARGEST_BATCH);
        Ok(Self { runs: vec_for(max_runs)?, max_runs, done, position, op, op_data })
    }

    fn push(&mut self, BasicRun { offset, count, .. }: BasicRun, basic_type: hid_t) -> Walk {
        self.runs.push(h5slab_basic_run_t { offset, count, basic_type });
        if self.runs.len() == self.max_runs { self.hand_over() } else { Ok(()) }
    }

    fn hand_over(&mut self) -> Walk {
        if self.runs.is_empty() {
            return Ok(());
        }
        // SAFETY: the contract of `new`.
        let returned = unsafe { (self.op)(self.runs.as_ptr(), self.runs.len(), self.op_data) };
        if returned >= 0 {
            self.done += self.runs.drain(..).map(|run| run.count).sum::<u64>();
            // SAFETY: the contract of `new`.
            unsafe { argument::write_optional(self.position, [self.done]) };
        }
        stop_unless_zero(returned)
    }

    fn finish(mut self, walk: Walk) -> Result<herr_t> {
        check_callback(walk.and_then(|()| self.hand_over()).err().unwrap_or(0))
    }
}

impl From<TypeMapError> for Failure {
    fn from(error: TypeMapError) -> Self {
        match error {
            TypeMapError::OutOfMemory(error) => error.into(),
            _ => Self::bad_value(error),
        }
    }
}
