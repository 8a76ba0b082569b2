//! The calls that move data without a plan.

use super::c::*;
use super::elements::Elements;
use super::job::{Arguments, Job, Side, options};
use super::numbers::NUMBERS;
use super::trial::{Block, Trial};
use super::types::{self, Type};
use super::{World, closure, op_data, succeeds};
use std::slice;

pub fn between(world: &mut World) {
    let packed = world.dice.below(6);
    let arguments =
        Arguments::random(world, packed).needing_extents().or_copying_bytes(&mut world.dice);
    let Arguments { spaces: [from, to], types: [a, b], ref options, is_plain, .. } = arguments;
    let (job, dice) = (arguments.job.as_ref(), &mut world.dice);
    let Some(mut trial) = Trial::new(job, dice.one_in(3), dice) else { return };
    let (src, dst) = (trial.src(), trial.dst());
    let status = match dice.below(2) {
        _ if arguments.copies_bytes => call!(H5Dtransfer(from, src, a, to, dst)),
        1 if is_plain => call!(H5Dtransfer_convert(from, src, a, to, dst, b, options.dxpl)),
        _ => call!(h5slab_transfer(from, src, a, to, dst, b, options)),
    };
    succeeds(status, job.is_some());
    trial.check_whole();
}

type Drain<'a> = dyn FnMut(usize) + 'a;

unsafe extern "C" fn drain(_: *const c_void, bytes: usize, data: *mut c_void) -> herr_t {
    // SAFETY: `gather` passes a `Drain`.
    unsafe { closure::<Drain>(data)(bytes) };
    0
}

/// The `bytes` of a trial's packed buffer from `offset` on.
fn part<'a>(buffer: *mut c_void, offset: usize, bytes: usize) -> &'a mut [u8] {
    // SAFETY: the callers stay within the buffer, which the library is not given.
    unsafe { slice::from_raw_parts_mut(buffer.cast::<u8>().add(offset), bytes) }
}

pub fn gather(world: &mut World) {
    let arguments = Arguments::random(world, 1).or_copying_bytes(&mut world.dice);
    let Arguments { spaces: [space, _], types: [a, b], ref options, is_plain, .. } = arguments;
    let (job, dice) = (arguments.job.as_ref(), &mut world.dice);
    let Some(mut trial) = Trial::new(job, false, dice) else { return };
    let (size, total) = job.map_or((1, 0), |job| (job.elements.dst_size, job.dst.span.len()));
    let room = dice.within((size + total / 20) as u64, (size + total) as u64) as usize;
    let (src, dst, whole) = (trial.src(), trial.dst(), room / size * size);

    // Each bufferful starts as the destination's next elements, for what a conversion keeps.
    let (mut staging, mut done) = (Block::new(2, &(0..room as isize), dice), 0);
    staging.write(0, part(dst, 0, whole.min(total)));
    let buffer = staging.address(0);
    let mut take: &mut Drain = &mut |bytes| {
        assert_eq!(bytes, whole.min(total - done));
        part(dst, done, bytes).copy_from_slice(&staging.accept(0..bytes as isize));
        done += bytes;
        staging.write(0, part(dst, done, whole.min(total - done)));
    };
    let has_callback = whole < total || dice.one_in(2);
    let (op, data): (H5D_gather_func_t, _) = (has_callback.then_some(drain), op_data(&mut take));
    let mut is_right = job.is_some();
    let status = match dice.below(2) {
        _ if arguments.copies_bytes => call!(H5Dgather(space, src, a, room, buffer, op, data)),
        1 if is_plain => {
            call!(H5Dgather_convert(space, src, a, b, room, buffer, op, data, options.dxpl))
        }
        _ => {
            is_right &= arguments.has_extents;
            call!(h5slab_gather(space, src, a, b, room, buffer, op, data, options))
        }
    };
    if succeeds(status, is_right) && !has_callback {
        take(total);
    }
    staging.check();
    trial.check_whole();
}

/// Gives the next piece, or `None` to fail.
type Feed<'a> = dyn FnMut() -> Option<&'a [u8]> + 'a;

unsafe extern "C" fn feed(
    piece: *mut *const c_void,
    bytes: *mut usize,
    data: *mut c_void,
) -> herr_t {
    // SAFETY: `scatter` passes a `Feed`, and the library two outputs.
    unsafe {
        let Some(next) = closure::<Feed>(data)() else { return -1 };
        (*piece, *bytes) = (next.as_ptr().cast(), next.len());
    }
    0
}

unsafe extern "C" fn refill(buffer: *mut c_void, bytes: *mut usize, data: *mut c_void) -> herr_t {
    // SAFETY: as for `feed`, and the buffer has room for any piece.
    unsafe {
        let Some(next) = closure::<Feed>(data)() else { return -1 };
        buffer.copy_from(next.as_ptr().cast(), next.len());
        *bytes = next.len();
    }
    0
}

pub fn scatter(world: &mut World) {
    let arguments = Arguments::random(world, 0).or_copying_bytes(&mut world.dice);
    let Arguments { spaces: [_, space], types: [a, b], ref options, is_plain, .. } = arguments;
    let (job, dice) = (arguments.job.as_ref(), &mut world.dice);
    let Some(mut trial) = Trial::new(job, false, dice) else { return };
    let (size, count) = job.map_or((1, 0), |job| (job.elements.src_size, job.count()));
    let supply = if dice.one_in(8) { dice.below(count) } else { count };
    let (longest, mut noise) = (dice.within(1 + count as u64 / 20, count as u64), dice.noise());
    let (src, dst, mut done) = (trial.src(), trial.dst(), 0);
    let mut give: &mut Feed = &mut || {
        let length = (supply - done).min(1 + noise.below(longest) as usize);
        done += length;
        (length > 0).then(|| &*part(src, (done - length) * size, length * size))
    };
    let (data, room) = (op_data(&mut give), longest as usize * size + dice.below(size));
    let buffer = Block::new(2, &(0..room as isize), dice).address(0);
    let (feed, refill): (H5D_scatter_func_t, H5D_refill_func_t) = (Some(feed), Some(refill));
    let mut is_right = job.is_some() && supply == count;
    let status = match dice.below(4) {
        0 | 1 if arguments.copies_bytes => call!(H5Dscatter(feed, data, a, space, dst)),
        _ if arguments.copies_bytes => {
            call!(H5Dscatter_buffered(room, buffer, a, space, dst, refill, data))
        }
        2 if is_plain => call!(H5Dscatter_convert(feed, data, a, b, space, dst, options.dxpl)),
        way => {
            is_right &= arguments.has_extents;
            if way == 3 {
                call!(h5slab_scatter_buffered(
                    room, buffer, a, b, space, dst, refill, data, options
                ))
            } else {
                call!(h5slab_scatter(feed, data, a, b, space, dst, options))
            }
        }
    };
    succeeds(status, is_right);
    trial.check(0..supply);
}

pub fn fill(world: &mut World) {
    let ((space_id, space), (from, to)) = (world.spaces.pick(&mut world.dice), types::pair(world));
    let job = Elements::of(&from, &to).and_then(|elements| {
        let positions = space.filter(|space| space.has_extent())?.positions()?;
        let elements = elements.filling();
        // The value must be a valid one even if nothing is selected.
        let src = Side::at(&vec![0; positions.len().max(1)], elements.src_size);
        Some(Job { src, dst: Side::at(&positions, elements.dst_size), elements })
    });
    let Some(mut trial) = Trial::new(job.as_ref(), false, &mut world.dice) else { return };
    succeeds(call!(H5Dfill(trial.src(), from.0, trial.dst(), to.0, space_id)), job.is_some());
    trial.check(0..job.as_ref().map_or(0, |job| job.dst.offsets.len()));
}

/// To an integer, which does not depend on the order of the steps.
pub fn reduce(World { dice, spaces, .. }: &mut World) {
    let (space_id, space) = spaces.pick(dice);
    let [from, to] = [(); 2].map(|()| dice.below(NUMBERS.len()));
    let Some(positions) = space.and_then(|space| space.positions()) else { return };
    if positions.is_empty() || !NUMBERS[to].is_integer() {
        return;
    }
    let [from, to] = [from, to].map(|kind| (NUMBERS[kind].id, Some(Type::Number(kind).into())));
    let op = dice.pick(&[H5SLAB_OP_SUM, H5SLAB_OP_MIN, H5SLAB_OP_MAX, H5SLAB_OP_BXOR]);
    let mut elements = Elements::of(&from, &to).unwrap();
    let dst = Side::at(&vec![0; positions.len()], elements.dst_size);
    let (first, src) = (elements.clone(), Side::at(&positions, elements.src_size));
    elements.op = op;
    let job = Job { src, dst, elements };
    let Some(mut trial) = Trial::new(Some(&job), false, dice) else { return };
    let mut start = vec![0; first.dst_size];
    first.apply(part(trial.src(), job.src.offsets[0] as usize, first.src_size), &mut start);
    trial.dst.write(0, &start);
    let status = call!(h5slab_reduce(
        space_id,
        trial.src(),
        from.0,
        trial.dst(),
        to.0,
        op,
        &options(0, None)
    ));
    succeeds(status, true);
    trial.check(1..job.count());
}

pub fn convert_in_place(world: &mut World) {
    let (from, to) = types::pair(world);
    let (dice, elements) = (&mut world.dice, Elements::of(&from, &to));
    let count = if dice.one_in(8) { dice.within(1, 3000) } else { dice.within(1, 100) } as usize;
    let job = elements.map(|elements| {
        let [src, dst] =
            [elements.src_size, elements.dst_size].map(|size| Side::packed(count, size));
        Job { src, dst, elements }
    });
    let Some(mut trial) = Trial::new(job.as_ref(), false, dice) else { return };
    let (input, output) = job.as_ref().map_or((0, 0), |job| (job.src.span.end, job.dst.span.end));
    let mut buffer = Block::new(2, &(0..input.max(output)), dice);
    buffer.write(0, part(trial.src(), 0, input as usize));
    let (buf, background) = (buffer.address(0), trial.dst());
    let dxpl = options(0, job.as_ref().map(|job| &job.elements)).dxpl;
    succeeds(call!(H5Tconvert(from.0, to.0, count, buf, background, dxpl)), job.is_some());
    let result = buffer.accept(0..input.max(output));
    buffer.check();
    part(background, 0, output as usize).copy_from_slice(&result[..output as usize]);
    trial.check_whole();
}
