//! Transfers that are checked once and kept.

use super::abi::*;
use super::memory::{Memories, Memory};
use super::options::read_options;
use super::resolve::{Elements, with_transfer};
use crate::abi::{herr_t, hid_t, hsize_t, hssize_t, htri_t};
use crate::argument;
use crate::failure::{Failure, Result};
use crate::host::enter;
use crate::registry::{Kind, Object, Registry};
use core::ffi::{c_char, c_void};
use h5slab_engine::counter::{self, Counter};
use h5slab_engine::plan::{PairedRun, Plan, Sides, Transfer};

pub(crate) static PLANS: Registry<Kept> = Registry::new();

pub(crate) struct Kept {
    plan: Shifted,
    pub tags: [i64; 2],
}

impl Object for Kept {
    const KIND: Kind = Kind::Plan;
    type View = Shifted;

    fn view(&mut self) -> Result<Shifted> {
        Ok(self.plan.clone())
    }
}

/// What a plan's id names. Chunks that lie alike share a plan, each with a shift of its own.
#[derive(Clone)]
pub(crate) struct Shifted {
    pub unshifted: Plan,
    /// The elements by which the source and the destination lie further on.
    pub by: [u64; 2],
}

impl Shifted {
    #[inline(always)]
    fn bytes(&self) -> [usize; 2] {
        let (src, dst) = self.unshifted.transfer().sizes();
        [(self.by[0] as usize).wrapping_mul(src), (self.by[1] as usize).wrapping_mul(dst)]
    }

    /// The buffers for the unshifted plan, if it is to move `count` elements.
    #[inline(always)]
    pub fn buffers(
        &self,
        (src_buf, dst_buf): (*const c_void, *mut c_void),
        count: u64,
    ) -> Result<(*const u8, *mut u8)> {
        let (src, dst) = argument::buffers(src_buf, dst_buf, count)?;
        let [src_by, dst_by] = self.bytes();
        Ok((src.wrapping_add(src_by), dst.wrapping_add(dst_by)))
    }

    /// Calls `body` with the sides that it stands for.
    fn with_sides<R>(&self, body: impl FnOnce(Sides) -> R) -> R {
        let [src_by, dst_by] = self.by;
        match self.unshifted.transfer().sides() {
            Sides::Gather { src } => body(Sides::Gather { src: &src.moved(src_by) }),
            Sides::Scatter { dst } => body(Sides::Scatter { dst: &dst.moved(dst_by) }),
            Sides::Between { src, dst } => {
                body(Sides::Between { src: &src.moved(src_by), dst: &dst.moved(dst_by) })
            }
        }
    }

    /// Gives it an id.
    #[inline]
    pub fn keep(self) -> Result<hid_t> {
        let kept = Kept { plan: self, tags: [0; 2] };
        PLANS.insert(kept).inspect(|_| counter::add(Counter::PlansBuilt, 1))
    }
}

/// Makes a plan for what `H5Dtransfer_convert` would do with these arguments. The plan is a
/// snapshot: changing or closing the spaces and types does not affect it. It holds no position, so
/// threads can share it. Close it with `H5Dplan_close`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Dplan_create(
    src_space: hid_t,
    src_type: hid_t,
    dst_space: hid_t,
    dst_type: hid_t,
    dxpl: hid_t,
) -> hid_t {
    let options = h5slab_plan_options_t { dxpl, ..Default::default() };
    // SAFETY: the options hold no pointer.
    enter(c"H5Dplan_create", -1, || unsafe {
        create(src_space, src_type, dst_space, dst_type, &options)
    })
}

/// `H5Dplan_create` with options. A null `options` gives the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_plan_create(
    src_space: hid_t,
    src_type: hid_t,
    dst_space: hid_t,
    dst_type: hid_t,
    options: *const h5slab_plan_options_t,
) -> hid_t {
    enter(c"h5slab_plan_create", -1, || {
        // SAFETY: the caller's struct is as large as it says.
        unsafe { create(src_space, src_type, dst_space, dst_type, &read_options(options)?) }
    })
}

/// # Safety
/// The options' pointers lead to their arrays.
unsafe fn create(
    src_space: hid_t,
    src_type: hid_t,
    dst_space: hid_t,
    dst_type: hid_t,
    options: &h5slab_plan_options_t,
) -> Result<hid_t> {
    let elements = Elements::with_options(src_type, dst_type, options)?;
    // SAFETY: the same contract.
    with_transfer((src_space, dst_space), unsafe { Memories::of(options) }, &elements, keep)
}

/// Makes a plan, and gives it an id.
pub(super) fn keep(transfer: Transfer) -> Result<hid_t> {
    Shifted { unshifted: transfer.into(), by: [0; 2] }.keep()
}

/// Makes a plan like `plan` for arrays that lie as `src` and `dst` say. Either may be null, to
/// leave that side as it is. A side that has strides already is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_plan_place(
    plan: hid_t,
    src: *const h5slab_memory_t,
    dst: *const h5slab_memory_t,
) -> hid_t {
    enter(c"h5slab_plan_place", -1, || {
        let shifted = PLANS.view(plan)?;
        let (plan, packed) = (shifted.unshifted.transfer(), h5slab_memory_t::default());
        // SAFETY: each is null or a struct whose pointers lead to their arrays.
        let memories = unsafe {
            let (src, dst) = (src.as_ref().unwrap_or(&packed), dst.as_ref().unwrap_or(&packed));
            Memories(Memory::new(src, "src"), Memory::new(dst, "dst"))
        };
        shifted.with_sides(|sides| {
            memories.place(sides, plan.sizes(), |sides| {
                // SAFETY: they are the plan's sides, shifted and placed.
                Shifted { unshifted: unsafe { shifted.unshifted.placed(sides)? }, by: [0; 2] }
                    .keep()
            })
        })
    })
}

/// Tells a plan's count, the sizes of its elements, and which side is packed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_plan_get_info(
    plan: hid_t,
    info: *mut h5slab_plan_info_t,
) -> herr_t {
    enter(c"h5slab_plan_get_info", -1, || {
        let shifted = PLANS.view(plan)?;
        let plan = shifted.unshifted.transfer();
        let (src_size, dst_size) = plan.sizes();
        let found = h5slab_plan_info_t {
            count: plan.count(),
            src_size,
            dst_size,
            src_is_packed: matches!(plan.sides(), Sides::Scatter { .. }).into(),
            dst_is_packed: matches!(plan.sides(), Sides::Gather { .. }).into(),
        };
        // SAFETY: it is null or has room for the struct.
        unsafe { argument::write(info, found, "info") }.map(|()| 0)
    })
}

/// Moves all of a plan's elements from `src_buf` to `dst_buf`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Dplan_run(
    plan: hid_t,
    src_buf: *const c_void,
    dst_buf: *mut c_void,
) -> herr_t {
    enter(c"H5Dplan_run", -1, || {
        let shifted = PLANS.view(plan)?;
        let plan = shifted.unshifted.transfer();
        let (src, dst) = shifted.buffers((src_buf, dst_buf), plan.count())?;
        // SAFETY: the caller's buffers hold the plan's two sides.
        unsafe { plan.run(src, dst)? };
        Ok(0)
    })
}

/// Moves as many whole elements from `*position` on as fit in `max_bytes`, advances `*position`
/// and returns their number: 0 at the end. `max_bytes` is measured on the packed side, or on the
/// destination if neither is packed. A packed side starts at the beginning of its buffer on every
/// call. If a conversion is aborted, `*position` counts the finished elements. Two selections that
/// overlap are refused, unless the piece is all of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Dplan_next(
    plan: hid_t,
    src_buf: *const c_void,
    dst_buf: *mut c_void,
    position: *mut hsize_t,
    max_bytes: usize,
) -> hssize_t {
    enter(c"H5Dplan_next", -1, || {
        let shifted = PLANS.view(plan)?;
        let plan = shifted.unshifted.transfer();
        argument::buffer(position, "position")?;
        // SAFETY: it is not null, so it points to the caller's counter.
        let first = unsafe { position.read() };
        let count = plan.elements_within(first, max_bytes)?;
        if count == 0 {
            return Ok(0);
        }
        let (src, dst) = shifted.buffers((src_buf, dst_buf), count)?;
        // SAFETY: the plan has these elements, and the caller's buffers hold them.
        let outcome = unsafe { shifted.unshifted.run_piece(src, dst, first, count) };
        let done = outcome.as_ref().map_or_else(|error| error.finished_elements(), |()| count);
        // SAFETY: as for the read.
        unsafe { position.write(first + done) };
        outcome?;
        Ok(count as hssize_t)
    })
}

/// For a caller that moves a plan's elements itself, some at a time: returns 1 if, on these buffers,
/// one element may be written where another is read, and 0 if not. Sides that are the same elements
/// in the same order give 0, unless a point is repeated.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_plan_overlaps(
    plan: hid_t,
    src_buf: *const c_void,
    dst_buf: *const c_void,
) -> htri_t {
    enter(c"h5slab_plan_overlaps", -1, || {
        let shifted = PLANS.view(plan)?;
        let plan = shifted.unshifted.transfer();
        let (src, dst) = shifted.buffers((src_buf, dst_buf.cast_mut()), plan.count())?;
        Ok(plan.spoils_its_source(src, dst)?.into())
    })
}

/// Lists where a plan's elements lie from `*position` on, for an iovec or RDMA list, and moves
/// nothing. Writes at most `max_runs` runs, each as long as both sides allow, that hold at most
/// `max_bytes` as `H5Dplan_next` measures them. Advances `*position` by their elements and returns
/// their number: 0 at the end. Offsets on a packed side count from the plan's first element.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_plan_runs(
    plan: hid_t,
    position: *mut hsize_t,
    max_bytes: usize,
    max_runs: usize,
    runs: *mut h5slab_paired_run_t,
) -> hssize_t {
    enter(c"h5slab_plan_runs", -1, || {
        let shifted = PLANS.view(plan)?;
        let plan = shifted.unshifted.transfer();
        argument::buffer(position, "position")?;
        argument::buffer(runs, "runs")?;
        if max_runs == 0 {
            return Err(Failure::bad_value("max_runs is 0; it must be at least 1"));
        }
        // SAFETY: it is not null, so it points to the caller's counter.
        let first = unsafe { position.read() };
        let end = first + plan.elements_within(first, max_bytes)?;
        let (mut listed, mut next) = (0, first);
        let [src_by, dst_by] = shifted.bytes().map(|bytes| bytes as i64);
        _ = plan.each_paired_row(first..end, |row| {
            let (mut row, mut elements) = (row.runs(), 0);
            let taken = row.len().min(max_runs - listed);
            for (at, PairedRun { src_offset, dst_offset, count }) in
                (listed..listed + taken).zip(&mut row)
            {
                let (src_offset, dst_offset) = (src_offset + src_by, dst_offset + dst_by);
                // SAFETY: `runs` has room for `max_runs`, and fewer are listed.
                unsafe {
                    runs.add(at).write(h5slab_paired_run_t { src_offset, dst_offset, count })
                };
                elements += count;
            }
            (listed, next) = (listed + taken, next + elements);
            if listed < max_runs { Ok(()) } else { Err(()) }
        });
        // SAFETY: as for the read.
        unsafe { position.write(next) };
        Ok(listed as hssize_t)
    })
}

/// Returns how many runs `h5slab_plan_runs` would list from `position` within `max_bytes`, if it had
/// room for all. For those of the whole plan, give 0 and `SIZE_MAX`.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_plan_count_runs(
    plan: hid_t,
    position: hsize_t,
    max_bytes: usize,
) -> hssize_t {
    enter(c"h5slab_plan_count_runs", -1, || {
        let shifted = PLANS.view(plan)?;
        let plan = shifted.unshifted.transfer();
        let end = position + plan.elements_within(position, max_bytes)?;
        Ok(plan.count_paired_runs(position..end) as hssize_t)
    })
}

/// Describes a plan in words: its layouts, conversion, schedule, kernels and threads. As `snprintf`
/// does, it writes at most `size` bytes, the terminator included, and returns the whole text's
/// length. `text` may be null if `size` is 0. The words are for people, and may change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_plan_describe(
    plan: hid_t,
    text: *mut c_char,
    size: usize,
) -> hssize_t {
    enter(c"h5slab_plan_describe", -1, || {
        let shifted = PLANS.view(plan)?;
        let plan = match (&shifted.unshifted, shifted.by) {
            (plan, [0, 0]) => plan.clone(),
            (plan, _) => {
                shifted.with_sides(|sides| plan.transfer().between(sides).map(Plan::from))?
            }
        };
        let words = plan.transfer().to_string();
        if size > 0 {
            argument::buffer(text, "text")?;
            let start = words.bytes().take(size - 1).chain([0]);
            // SAFETY: the caller's buffer has `size` bytes.
            unsafe { argument::write_optional(text.cast(), start) };
        }
        Ok(words.len() as hssize_t)
    })
}

/// Closes a plan.
#[unsafe(no_mangle)]
pub extern "C" fn H5Dplan_close(plan: hid_t) -> herr_t {
    enter(c"H5Dplan_close", -1, || PLANS.release(plan).map(|_| 0))
}
