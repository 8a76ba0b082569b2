//! Elements with several holders or none, against a list of who has each.

use super::{CASES, complete, hyperslab, plan_orders, selection, shuffle};
use crate::transfers::Dice;
use h5slab_engine::combine::Operation;
use h5slab_engine::datatype::{ByteOrder, Datatype};
use h5slab_engine::exchange::{Buffer, Elements, Exchange, Order, Part, Rules};

/// The offsets of a part's elements in the global array and in its rank's one buffer.
type Pairs = Vec<(usize, usize)>;

const ROOM: usize = 400;

struct World {
    dims: Vec<u64>,
    /// For each rank, what it has and what it wants.
    parts: Vec<[Vec<Pairs>; 2]>,
}

impl World {
    /// If `in_place`, some of what is wanted lies where the rank has it.
    fn new(dice: &mut Dice, in_place: bool) -> Self {
        let dims = Vec::from_iter((0..1 + dice.below(2)).map(|_| 1 + dice.below(6)));
        let elements = dims.iter().product();
        let mut of_rank = || {
            let (mut next, mut sides): (_, [Vec<Pairs>; 2]) = (0.., Default::default());
            for side in 0..2 {
                for index in 0..dice.below(4) as usize {
                    let global = match dice.below(3) {
                        0 => Vec::from_iter(
                            (0..dice.below(30)).map(|_| dice.below(elements) as usize),
                        ),
                        _ => hyperslab(dice, &dims),
                    };
                    let mut memory = Vec::from_iter(next.by_ref().take(global.len()));
                    if dice.below(3) == 0 {
                        shuffle(dice, &mut memory);
                    }
                    let own =
                        sides[0].get(index).filter(|_| in_place && side == 1 && dice.below(3) > 0);
                    let pairs = own.cloned().unwrap_or(global.into_iter().zip(memory).collect());
                    sides[side].push(pairs);
                }
            }
            sides
        };
        let parts = Vec::from_iter((0..5).map(|_| of_rank()));
        Self { parts: parts[..1 + dice.below(5) as usize].to_vec(), dims }
    }

    fn plan(&self, dice: &mut Dice, rules: Rules, least: usize) -> Result<Vec<Exchange>, String> {
        let mut part = |pairs: &Pairs| {
            let (global, memory): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
            let (global, memory) =
                (selection(dice, &self.dims, &global), selection(dice, &[ROOM as u64], &memory));
            let elements = Elements::selected(&global, &memory).unwrap();
            Part { array: 0, elements, datatype: Datatype::ieee(8, ByteOrder::NATIVE) }
        };
        let mut order = |sides: &[Vec<Pairs>; 2]| Order {
            parts: sides.each_ref().map(|it| it.iter().map(&mut part).collect()),
            rules,
        };
        let orders = Vec::from_iter(self.parts.iter().map(&mut order));
        plan_orders(dice, &orders, least)
    }

    /// The ranks and the places that have an element, in the order of the ranks and their parts.
    fn holders(&self, element: usize) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        for (rank, [had, _]) in self.parts.iter().enumerate() {
            for pairs in had {
                let mut places = Vec::from_iter(
                    pairs.iter().filter(|it| it.0 == element).map(|it| (rank, it.1)),
                );
                places.sort();
                found.extend(places);
            }
        }
        found
    }

    /// The rank, the element and the place of each that is wanted.
    fn wanted(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let ranks = self.parts.iter().enumerate();
        ranks.flat_map(|(rank, [_, wanted])| {
            wanted.iter().flatten().map(move |it| (rank, it.0, it.1))
        })
    }

    fn values(&self, mut value: impl FnMut() -> f64) -> Vec<Vec<f64>> {
        Vec::from_iter(self.parts.iter().map(|_| Vec::from_iter((0..ROOM).map(|_| value()))))
    }
}

fn run(dice: &mut Dice, plans: &mut [Exchange], mut memory: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let addresses = Vec::from_iter(memory.iter_mut().map(|buffer| buffer.as_mut_ptr().cast()));
    complete(dice, plans, 1, |_, rank, _, _| Buffer::packed(addresses[rank]));
    memory
}

#[test]
fn the_rules_say_which_holders_count() {
    let (dice, mut seen) = (&mut Dice::new(), [0; 3]);
    for _ in 0..5 * CASES {
        let operation = dice.pick(&[None, None, Some(Operation::Sum), Some(Operation::Max)]);
        let [allows_shared, allows_holes] = [(); 2].map(|()| dice.below(4) > 0);
        let rules = Rules { operation, allows_shared, allows_holes, is_reversed: false };
        let in_place = operation.is_some() && dice.below(2) == 0;
        let world = World::new(dice, in_place);
        let elements = 0..world.dims.iter().product::<u64>() as usize;
        let is_shared = elements.into_iter().any(|element| world.holders(element).len() > 1);
        let had_twice = is_shared && !allows_shared && operation.is_none();
        let lacks = !allows_holes && world.wanted().any(|it| world.holders(it.1).is_empty());
        let mut plans = match world.plan(dice, rules, if in_place { 1 << 17 } else { 16 }) {
            Ok(plans) => plans,
            Err(error) => {
                assert!(
                    had_twice && error.contains("had twice")
                        || lacks && error.contains("no rank has"),
                    "{error}"
                );
                seen[0] += 1;
                continue;
            }
        };
        assert!(!had_twice && !lacks);

        let before = world.values(|| dice.below(1000) as f64);
        let mut expected = before.clone();
        for (rank, element, place) in world.wanted() {
            let (holders, result) = (world.holders(element), &mut expected[rank][place]);
            let preferred = holders.iter().find(|holder| holder.0 == rank).or(holders.first());
            let others = holders.iter().filter(|&&holder| holder != (rank, place));
            let others = others.map(|&(rank, place)| before[rank][place]);
            *result = match operation {
                None => preferred.map_or(*result, |&(rank, place)| before[rank][place]),
                Some(Operation::Sum) => others.fold(*result, |a, b| a + b),
                Some(_) => others.fold(*result, f64::max),
            };
        }
        assert_eq!(run(dice, &mut plans, before), expected, "{rules:?}");
        seen[1 + usize::from(in_place)] += 1;
    }
    assert!(seen.iter().all(|&cases| cases > CASES / 2), "{seen:?}");
}

#[test]
fn a_sum_depends_on_neither_timing_nor_settings() {
    let dice = &mut Dice::new();
    for _ in 0..CASES {
        let world = World::new(dice, false);
        let rules =
            Rules { operation: Some(Operation::Sum), allows_holes: true, ..Rules::default() };
        let before =
            world.values(|| (dice.below(1 << 30) as f64).sqrt() * dice.pick(&[1e-5, -1.0, 1e5]));
        let [first, second] = [(); 2].map(|()| {
            let mut plans = world.plan(dice, rules, 16).unwrap();
            run(dice, &mut plans, before.clone())
        });
        assert_eq!(first, second);
    }
}

#[test]
fn rules_that_differ_are_one_error_on_every_rank() {
    let dice = &mut Dice::new();
    let others = [
        ("op", Rules { operation: Some(Operation::Sum), ..Rules::default() }),
        ("H5SLAB_ALLOW_SHARED", Rules { allows_shared: true, ..Rules::default() }),
        ("H5SLAB_ALLOW_HOLES", Rules { allows_holes: true, ..Rules::default() }),
        ("reverse", Rules { is_reversed: true, ..Rules::default() }),
    ];
    for (rank, (words, rules)) in others.into_iter().enumerate() {
        let mut orders = vec![Order::default(); 4];
        orders[rank].rules = rules;
        let error = plan_orders(dice, &orders, 16).err().unwrap();
        assert!(error.contains("differ between the ranks") && error.contains(words), "{error}");
    }
}
