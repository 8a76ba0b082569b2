//! Plans exchanges for up to 100,000 ranks on one thread, and prints what that costs each rank.
//! Usage: `bench/run planning [FILTER]`.

#[path = "../tests/engine/exchange/ranks.rs"]
mod ranks;

use h5slab_engine::combine::Operation;
use h5slab_engine::datatype::{ByteOrder, Datatype};
use h5slab_engine::exchange::{Elements, Order, Part, Patch, Reach, Rules, Settings};
use h5slab_engine::space::{Axis, Dataspace, SetOp};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::time::Instant;

/// The bytes that the running rank holds, and the most that it has held.
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

struct Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.store(HELD.load(Relaxed) + layout.size() as isize, Relaxed);
        PEAK.store(PEAK.load(Relaxed).max(HELD.load(Relaxed)), Relaxed);
        // SAFETY: the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        HELD.store(HELD.load(Relaxed) - layout.size() as isize, Relaxed);
        // SAFETY: the same contract.
        unsafe { System.dealloc(start, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The least that holds two doubles, so that the staging of data does not count.
const SETTINGS: Settings = Settings { staging_bytes: 16, shares_memory: false };
const SIDE: u64 = 12_000;

type Triple = [u64; 3];
/// What one rank has and wants, when the ranks stand in a grid of this shape.
type Pattern = fn(u64, Triple) -> Order;

/// Block number `index` of the cube, when it is cut into a grid of this shape.
fn block(index: u64, grid: Triple) -> [Axis; 3] {
    let place = [index / grid[2] / grid[1], index / grid[2] % grid[1], index % grid[2]];
    [0, 1, 2].map(|d| {
        let [start, end] = [place[d], place[d] + 1].map(|at| at * SIDE / grid[d]);
        Axis::interval(start, end - start)
    })
}

/// The union of some hyperslabs, in a buffer that is the whole cube.
fn part(slabs: impl IntoIterator<Item = [Axis; 3]>) -> Vec<Part> {
    let mut space = Dataspace::simple(&[SIDE; 3]).unwrap();
    space.select_none();
    slabs.into_iter().for_each(|axes| space.select_hyperslab(SetOp::Or, &axes).unwrap());
    let global = space.snapshot().unwrap();
    doubles(Elements::selected(global, global).unwrap())
}

fn doubles(elements: Arc<Elements>) -> Vec<Part> {
    vec![Part { array: 0, elements, datatype: Datatype::ieee(8, ByteOrder::NATIVE) }]
}

fn strict(parts: [Vec<Part>; 2]) -> Order {
    Order { parts, rules: Rules::default() }
}

fn halo(rank: u64, grid: Triple) -> Order {
    let own = block(rank, grid);
    let faces = (0..3).flat_map(|d| {
        [own[d].start + SIDE - 1, own[d].end()].map(|at| {
            let mut face = own;
            face[d] = Axis::interval(at % SIDE, 1);
            face
        })
    });
    strict([part([own]), part(faces)])
}

/// Sums the ghost cells, corners too, into their owners.
fn reverse_halo(rank: u64, grid: Triple) -> Order {
    let reaches = &block(rank, grid).map(|Axis { start, block: count, .. }| Reach {
        size: SIDE,
        start,
        count,
        below: 2,
        above: 2,
        is_periodic: true,
        list: None,
    });
    let patch = Patch { reaches, order: &[], has_corners: true };
    let rules = Rules { operation: Some(Operation::Sum), is_reversed: true, ..Rules::default() };
    Order { parts: [patch.ghosts(), patch.interior()].map(|it| doubles(it.unwrap())), rules }
}

/// About an eighth of the ranks consume what all produce, in blocks that do not line up.
fn consumers(rank: u64, grid: Triple) -> Order {
    let fewer = grid.map(|blocks| blocks / 2 + 1);
    let consumer = (rank + fewer.iter().product::<u64>()).checked_sub(grid.iter().product());
    strict([part([block(rank, grid)]), part(consumer.map(|index| block(index, fewer)))])
}

fn pencils(rank: u64, grid: Triple) -> Order {
    strict([part([block(rank, grid)]), part([block(rank, [grid[0], 1, grid[1]])])])
}

#[derive(Clone, Copy, Default)]
struct Cost {
    seconds: f64,
    held: isize,
    peak: isize,
}

fn measure(name: &str, pattern: Pattern, grid: Triple) {
    let mut costs = vec![Cost::default(); grid.iter().product::<u64>() as usize];
    let given = |rank| (pattern(rank as u64, grid), SETTINGS);
    let outcomes = ranks::plan_all(costs.len(), given, |rank, step| {
        let cost = &mut costs[rank];
        HELD.store(cost.held, Relaxed);
        PEAK.store(cost.peak, Relaxed);
        let start = Instant::now();
        step();
        let seconds = cost.seconds + start.elapsed().as_secs_f64();
        *cost = Cost { seconds, held: HELD.load(Relaxed), peak: PEAK.load(Relaxed) };
    });
    outcomes.into_iter().for_each(|outcome| drop(outcome.unwrap()));

    let sorted = |of: fn(&Cost) -> f64| {
        let mut values = Vec::from_iter(costs.iter().map(of));
        values.sort_by(f64::total_cmp);
        values
    };
    let (times, peaks) = (sorted(|c| c.seconds * 1e3), sorted(|c| c.peak as f64 / 1024.0));
    let ranks = costs.len();
    // The very slowest rank is whichever one the system interrupted.
    let (median, slow, last) = (ranks / 2, ranks * 99 / 100, ranks - 1);
    println!(
        "{name:10} {ranks:7} {:10.3} {:10.3} {:11.1} {:11.1}",
        times[median], times[slow], peaks[median], peaks[last]
    );
}

fn main() {
    let filter = std::env::args().skip(1).find(|word| word != "--bench").unwrap_or_default();
    let blocks = [[1, 2, 5], [4, 5, 5], [10, 10, 10], [20, 20, 25], [40, 50, 50]];
    let slabs = [10, 100, 1000, 10_000].map(|ranks| [ranks, 1, 1]);
    // Each rank meets a whole row of the grid, so all together outgrow one machine sooner.
    let columns = [[2, 5, 1], [10, 10, 1], [25, 40, 1], [50, 80, 1]];
    let cases: [(&str, Pattern, &[Triple]); 5] = [
        ("halo", halo, &blocks),
        ("reverse", reverse_halo, &blocks),
        ("slab_halo", halo, &slabs),
        ("consumers", consumers, &blocks),
        ("pencils", pencils, &columns),
    ];
    println!("pattern      ranks  median ms   99th, ms  median KiB    most KiB");
    for (name, pattern, grids) in cases.into_iter().filter(|case| case.0.contains(&filter)) {
        grids.iter().for_each(|&grid| measure(name, pattern, grid));
    }
}
