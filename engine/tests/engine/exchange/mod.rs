//! Exchanges over random partitions, against a list of who has each element.

mod holders;
mod network;
mod patches;
mod ranks;

use crate::transfers::{Dice, coordinates_of};
use h5slab_engine::datatype::{ByteOrder, Datatype};
use h5slab_engine::exchange::{Buffer, Elements, Exchange, Order, Part, Rules, Settings, Side};
use h5slab_engine::space::{Axis, Dataspace, PointOp, SetOp, Snapshot};
use network::Network;
use std::collections::BTreeSet;

const CASES: usize = 400;
const UNSET: u8 = 0xee;

/// A part, and each of its elements' offsets in the global array and in memory.
#[derive(Clone)]
struct Model {
    part: Part,
    dims: Vec<u64>,
    in_memory: usize,
    offsets: Vec<(usize, usize)>,
    /// Big-endian `int16`, native `int32` or big-endian `double`.
    size: usize,
}

impl Model {
    /// The buffer when it holds the part in run number `turn`, or else nothing yet.
    fn buffer(&self, turn: Option<usize>) -> Vec<u8> {
        let mut buffer = vec![UNSET; self.in_memory * self.size];
        for &(global, memory) in &self.offsets {
            let Some(turn) = turn else { break };
            let value = (global + 2000 * self.part.array + 10_000 * turn) as i16;
            buffer[memory * self.size..][..self.size].copy_from_slice(&match self.size {
                2 => value.to_be_bytes().to_vec(),
                4 => i32::from(value).to_ne_bytes().to_vec(),
                _ => f64::from(value).to_be_bytes().to_vec(),
            });
        }
        buffer
    }
}

/// For each rank, what it has and what it wants.
type World = Vec<[Vec<Model>; 2]>;

fn shuffle(dice: &mut Dice, list: &mut [usize]) {
    (1..list.len()).for_each(|at| list.swap(at, dice.below(at as u64 + 1) as usize));
}

/// Selects `offsets`: as points if they do not rise, and sometimes through a dataspace's offset.
fn selection(dice: &mut Dice, dims: &[u64], offsets: &[usize]) -> Snapshot {
    let (mut space, shift) = (Dataspace::simple(dims).unwrap(), dice.pick(&[0, 0, 5]));
    let are_points = !offsets.is_sorted_by(|a, b| a < b);
    if are_points || offsets.len() as u64 != space.extent().elements() {
        space.select_none();
        for &offset in offsets {
            let point = Vec::from_iter(coordinates_of(offset, dims).iter().map(|at| at + shift));
            let axes = Vec::from_iter(point.iter().map(|&at| Axis::interval(at, 1)));
            match are_points {
                true => space.select_points(PointOp::Append, &point).unwrap(),
                false => space.select_hyperslab(SetOp::Or, &axes).unwrap(),
            }
        }
    }
    space.set_offset(&vec![-(shift as i64); dims.len()]).unwrap();
    space.snapshot().unwrap().clone()
}

fn model(dice: &mut Dice, array: usize, dims: &[u64], mut global: Vec<usize>) -> Model {
    if dice.below(4) == 0 {
        shuffle(dice, &mut global);
    }
    let (step, width) = (dice.pick(&[1, 1, 2, 3]), 1 + dice.below(6));
    let mut memory = Vec::from_iter((0..global.len()).map(|k| 1 + k * step));
    if dice.below(5) == 0 {
        shuffle(dice, &mut memory);
    }
    let memory_dims = [(global.len() * step) as u64 / width + 2, width];
    let (size, datatype) = match dice.below(4) {
        0 => (2, Datatype::integer(2, true, ByteOrder::Big)),
        1 => (8, Datatype::ieee(8, ByteOrder::Big)),
        _ => (4, Datatype::integer(4, true, ByteOrder::NATIVE)),
    };
    let (space, in_memory) =
        (selection(dice, dims, &global), selection(dice, &memory_dims, &memory));
    let part = Part { array, elements: Elements::selected(&space, &in_memory).unwrap(), datatype };
    let (offsets, in_memory) =
        (global.into_iter().zip(memory).collect(), in_memory.extent().elements());
    Model { part, dims: dims.to_vec(), in_memory: in_memory as usize, offsets, size }
}

fn hyperslab(dice: &mut Dice, dims: &[u64]) -> Vec<usize> {
    let axes = Vec::from_iter(dims.iter().map(|&size| dice.axis(size)));
    let is_on = |(at, axis): (&u64, &Axis)| {
        let distance = at.checked_sub(axis.start);
        distance.is_some_and(|d| d / axis.stride < axis.count && d % axis.stride < axis.block)
    };
    let all = 0..dims.iter().product::<u64>() as usize;
    all.filter(|&offset| coordinates_of(offset, dims).iter().zip(&axes).all(is_on)).collect()
}

/// Each element is had at most once, and each that is wanted is had.
fn world(dice: &mut Dice) -> World {
    let ranks = 1 + dice.pick(&[0, 1, 2, 3, 6, 11, 69]);
    let mut world: World = vec![Default::default(); ranks];
    for array in 0..1 + dice.below(2) as usize {
        let rank = 1 + dice.below(3) as usize;
        let dims = Vec::from_iter((0..rank).map(|_| 1 + dice.below([300, 18, 7][rank - 1])));
        let (elements, parts) =
            (dims.iter().product::<u64>() as usize, 1 + dice.below(2 * ranks as u64));
        // Slabs or cycles, with hyperslabs painted over them. The last number means nobody.
        let run = dice.pick(&[1, 3, elements.div_ceil(parts as usize)]);
        let mut owners = Vec::from_iter((0..elements).map(|offset| (offset / run) as u64 % parts));
        for _ in 0..dice.below(4) {
            let owner = dice.below(parts + 1);
            hyperslab(dice, &dims).into_iter().for_each(|offset| owners[offset] = owner);
        }
        for owner in 0..parts {
            let offsets = (0..elements).filter(|&offset| owners[offset] == owner).collect();
            let had = model(dice, array, &dims, offsets);
            world[dice.below(ranks as u64) as usize][0].push(had);
        }
        for _ in 0..dice.below(2 * ranks as u64 + 1).min(20) {
            let mut offsets = match dice.below(4) {
                0 => (0..dice.below(40)).map(|_| dice.below(elements as u64) as usize).collect(),
                _ => hyperslab(dice, &dims),
            };
            offsets.retain(|&offset| owners[offset] < parts);
            let wanted = model(dice, array, &dims, offsets);
            world[dice.below(ranks as u64) as usize][1].push(wanted);
        }
    }
    world
}

fn plan(world: &World, staging: &[usize], shares_memory: bool) -> Vec<Result<Exchange, String>> {
    let parts = |models: &Vec<Model>| models.iter().map(|model| model.part.clone()).collect();
    let given = |rank: usize| {
        (
            Order { parts: world[rank].each_ref().map(parts), rules: Rules::default() },
            Settings { staging_bytes: staging[rank], shares_memory },
        )
    };
    let outcomes = ranks::plan_all(world.len(), given, |_, step| step());
    outcomes.into_iter().map(|outcome| outcome.map_err(|error| error.to_string())).collect()
}

/// The array and the offset of each element on one side of a rank.
fn elements(models: &[Model]) -> BTreeSet<(usize, usize)> {
    let each = models.iter().flat_map(|m| m.offsets.iter().map(|pair| (m.part.array, pair.0)));
    each.collect()
}

/// Plans with any settings that stage at least `least` bytes.
fn plan_orders(dice: &mut Dice, orders: &[Order], least: usize) -> Result<Vec<Exchange>, String> {
    let settings = Settings {
        staging_bytes: least * dice.pick(&[1, 3, 20, 1 << 12]),
        shares_memory: dice.below(2) == 0,
    };
    let outcomes =
        ranks::plan_all(orders.len(), |rank| (orders[rank].clone(), settings), |_, step| step());
    let errors =
        BTreeSet::from_iter(outcomes.iter().map(|it| it.as_ref().err().map(|it| it.to_string())));
    assert_eq!(errors.len(), 1, "{errors:?}");
    outcomes.into_iter().map(|outcome| outcome.map_err(|error| error.to_string())).collect()
}

/// Has so many `runs` under way at once, with messages that arrive at random times. `buffer` is told
/// the run, the rank, and the side and the number of a part.
fn complete<'a>(
    dice: &mut Dice,
    plans: &mut [Exchange],
    runs: usize,
    buffer: impl Fn(usize, usize, Side, usize) -> Buffer<'a>,
) -> Network {
    let mut network = Network::default();
    network.shortest_run = dice.pick(&[1, 8, usize::MAX]);
    let (mut rounds, mut started) = (0..40_000, vec![0; plans.len()]);
    while started.iter().any(|&it| it < runs) || plans.iter().any(Exchange::is_under_way) {
        rounds.next().expect("the ranks are deadlocked");
        network.carry(|| dice.below(4) > 0);
        for (rank, plan) in plans.iter_mut().enumerate() {
            network.rank = rank;
            if started[rank] < runs && dice.below(2) == 0 {
                let buffer = |side, part, _| Ok(buffer(started[rank], rank, side, part));
                // SAFETY: the buffers hold the parts, and are left alone until the runs have ended.
                unsafe { plan.start(&mut network, buffer) }.unwrap();
                started[rank] += 1;
            } else {
                plan.test(&mut network).unwrap();
            }
        }
    }
    assert!(network.is_quiet());
    network
}

/// Three runs at once.
fn run(dice: &mut Dice, world: &World, plans: &mut [Exchange]) -> Network {
    let buffers = |models: &[Model], turn| Vec::from_iter(models.iter().map(|m| m.buffer(turn)));
    let of_turn = |turn| {
        Vec::from_iter(
            world.iter().map(|[had, wanted]| [buffers(had, Some(turn)), buffers(wanted, None)]),
        )
    };
    let mut memory = [0, 1, 2].map(of_turn);
    let addresses = memory.each_mut().map(|ranks| {
        let each = ranks.iter_mut().map(|sides| {
            sides.each_mut().map(|it| Vec::from_iter(it.iter_mut().map(Vec::as_mut_ptr)))
        });
        Vec::from_iter(each)
    });
    let network = complete(dice, plans, 3, |run, rank, side, part| {
        Buffer::packed(addresses[run][rank][side as usize][part])
    });
    for (turn, memory) in memory.into_iter().enumerate() {
        for (sides, memory) in world.iter().zip(memory) {
            assert_eq!(memory, sides.each_ref().map(|models| buffers(models, Some(turn))));
        }
    }
    network
}

#[test]
fn wanted_elements_arrive_from_those_who_have_them_within_the_staging() {
    let (dice, mut messages) = (&mut Dice::new(), 0);
    for _ in 0..CASES {
        let world = world(dice);
        let least = dice.pick(&[16, 50, 300, 1000, 1 << 20]);
        let staging =
            Vec::from_iter(world.iter().map(|_| least + dice.pick(&[0, 0, 333, 1 << 20])));
        let mut plans: Vec<_> =
            plan(&world, &staging, dice.below(2) == 0).into_iter().map(Result::unwrap).collect();
        assert!(plans.iter().zip(&staging).all(|(plan, &bytes)| plan.staging_bytes() <= bytes));

        let sets = Vec::from_iter(world.iter().map(|sides| sides.each_ref().map(|m| elements(m))));
        let pairs = (0..world.len()).flat_map(|from| (0..world.len()).map(move |to| (from, to)));
        let meeting: BTreeSet<_> = pairs
            .filter(|&(from, to)| from != to && !sets[from][0].is_disjoint(&sets[to][1]))
            .collect();
        assert_eq!(run(dice, &world, &mut plans).pairs, meeting);
        messages += meeting.len();
    }
    assert!(messages > 5 * CASES);
}

#[test]
fn every_rank_gets_the_same_error() {
    let (dice, mut seen) = (&mut Dice::new(), [0; 3]);
    for _ in 0..CASES {
        let mut world = world(dice);
        let [owner, culprit] = [(); 2].map(|()| dice.below(world.len() as u64) as usize);
        let Some(at) = world[owner][0].iter().position(|had| !had.offsets.is_empty()) else {
            continue;
        };
        let Model { part, mut offsets, mut dims, .. } = world[owner][0][at].clone();
        let array = part.array;
        let (offset, _) = offsets.swap_remove(dice.below(offsets.len() as u64) as usize);
        let element = format!("element {:?} of array {array}", coordinates_of(offset, &dims));
        let fault = dice.below(3) as usize;
        let words = match fault {
            0 => {
                world[culprit][0].push(model(dice, array, &dims, vec![offset]));
                let (one, other) = (owner.min(culprit), owner.max(culprit));
                format!("{element} is had twice: by rank {one} and by rank {other}")
            }
            1 => {
                let rest = offsets.iter().map(|pair| pair.0).collect();
                world[owner][0][at] = model(dice, array, &dims, rest);
                world[culprit][1].push(model(dice, array, &dims, vec![offset]));
                format!("wants {element}, which no rank has")
            }
            _ => {
                dims[0] += 1;
                world[culprit][1].insert(0, model(dice, array, &dims, Vec::new()));
                format!("rank {culprit}: want[0]: the extents of array {array} differ: dimension 0")
            }
        };
        let outcomes = plan(&world, &vec![1000; world.len()], true);
        let errors: BTreeSet<_> =
            outcomes.into_iter().map(|outcome| outcome.err().unwrap()).collect();
        assert!(
            errors.len() == 1 && errors.first().unwrap().contains(&words),
            "{errors:?}: {words}"
        );
        seen[fault] += 1;
    }
    assert!(seen.iter().all(|&cases| cases > CASES / 10));
}
