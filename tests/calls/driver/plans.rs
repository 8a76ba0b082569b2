//! Plans, which are run long after their spaces and types have changed or closed.

use super::c::*;
use super::job::{Arguments, Job, Side};
use super::trial::Trial;
use super::{Dice, World, succeeds};

pub fn create(world: &mut World) {
    let packed = world.dice.below(5);
    let arguments = Arguments::random(world, packed).needing_extents();
    let Arguments { spaces: [from, to], types: [a, b], ref options, is_plain, .. } = arguments;
    let id = match is_plain {
        true => call!(H5Dplan_create(from, a, to, b, options.dxpl)),
        false => call!(h5slab_plan_create(from, a, to, b, options)),
    };
    if world.plans.add(id, arguments.job).1.is_some() {
        assert!(call!(h5slab_plan_describe(id, null_mut(), 0)) > 0);
    }
}

pub fn run(World { dice, plans, .. }: &mut World) {
    let (id, job) = plans.pick(dice);
    run_one(id, job.as_deref(), dice);
}

pub fn run_one(id: hid_t, job: Option<&Job>, dice: &mut Dice) {
    let way = dice.below(4);
    trace!("plan {id:#x}");
    let Some(mut trial) = Trial::new(job, way < 2 && dice.one_in(3), dice) else { return };
    match (way, job) {
        (0, _) => _ = succeeds(call!(H5Dplan_run(id, trial.src(), trial.dst())), job.is_some()),
        (1, _) | (_, None) => {
            let request = call!(h5slab_plan_start(id, trial.src(), trial.dst()));
            if succeeds(request, job.is_some()) {
                let is_done = dice.one_in(2) && call!(h5slab_request_test(request)) != 0;
                succeeds(call!(h5slab_request_wait(request)), !is_done);
            }
        }
        (_, Some(job)) => return run_pieces(id, job, &mut trial, dice),
    }
    trial.check_whole();
}

/// The size of an element as `max_bytes` measures it.
fn measure(job: &Job) -> usize {
    if job.src.is_packed { job.elements.src_size } else { job.elements.dst_size }
}

fn run_pieces(id: hid_t, job: &Job, trial: &mut Trial, dice: &mut Dice) {
    let (count, size) = (job.count(), measure(job));
    let mut position = if dice.one_in(2) { 0 } else { dice.within(0, count as u64 + 1) };
    for _ in 0..dice.within(1, 4) {
        let (first, most) = (position as usize, dice.pick(&[3, 40, count + 2]));
        let max_bytes = dice.below(most * size);
        if first == count && max_bytes < size {
            return;
        }
        let skipped = |side: &Side, size| if side.is_packed { first * size } else { 0 };
        let src = trial.src().wrapping_byte_add(skipped(&job.src, job.elements.src_size));
        let dst = trial.dst().wrapping_byte_add(skipped(&job.dst, job.elements.dst_size));
        trace!("{max_bytes} bytes from {first} of {count}");
        let moved = call!(H5Dplan_next(id, src, dst, &mut position, max_bytes));
        let is_accepted = succeeds(moved, first <= count && max_bytes >= size);
        let right = if is_accepted { (max_bytes / size).min(count - first) } else { 0 };
        assert_eq!((moved.max(0) as usize, position as usize), (right, first + right));
        trial.check(first.min(count)..(first + right).min(count));
    }
}

pub fn list_runs(World { dice, plans, .. }: &mut World) {
    let (id, Some(job)) = plans.pick(dice) else { return };
    let (first, most, max_runs) = (dice.below(job.count()), 1 + dice.below(200), 1 + dice.below(9));
    let mut runs = vec![h5slab_paired_run_t { src_offset: 0, dst_offset: 0, count: 0 }; max_runs];
    let (mut position, max_bytes) = (first as u64, most * measure(&job));
    let listed = call!(h5slab_plan_runs(id, &mut position, max_bytes, max_runs, runs.as_mut_ptr()));
    succeeds(listed, true);

    let pairs = job.src.offsets.iter().zip(&job.dst.offsets).skip(first).take(most);
    let pairs = Vec::from_iter(pairs.map(|(&src, &dst)| (src as i64, dst as i64)));
    let steps = (job.elements.src_size as i64, job.elements.dst_size as i64);
    let right = pairs.chunk_by(|a, b| (b.0 - a.0, b.1 - a.1) == steps).take(max_runs);
    let right = Vec::from_iter(right.map(|run| (run[0], run.len() as u64)));
    let runs =
        runs[..listed as usize].iter().map(|run| ((run.src_offset, run.dst_offset), run.count));
    assert_eq!(Vec::from_iter(runs), right);
    assert_eq!(position, first as u64 + right.iter().map(|run| run.1).sum::<u64>());
}
