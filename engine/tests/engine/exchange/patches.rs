//! Boxes with ghost cells, lists of columns and any order of dimensions, against the coordinates of
//! each place in memory.

use super::{CASES, complete, plan_orders, shuffle};
use crate::transfers::{Dice, coordinates_of};
use h5slab_engine::combine::Operation;
use h5slab_engine::datatype::{ByteOrder, Datatype};
use h5slab_engine::exchange::{Buffer, Order, Part, Patch, Reach, Rules, Side};

/// A patch of one rank, and its buffer of `int32`, or else `int64`.
#[derive(Clone, Debug)]
struct Tile {
    rank: usize,
    reaches: Vec<Reach<'static>>,
    order: Vec<usize>,
    has_corners: bool,
    /// In the buffer's order. Its elements lie `step` words apart.
    shape: Vec<u64>,
    strides: Vec<i64>,
    step: usize,
    is_wide: bool,
    words: Vec<i32>,
}

impl Tile {
    fn new(dice: &mut Dice, ranks: usize, mut reaches: Vec<Reach<'static>>) -> Self {
        for reach in &mut reaches {
            (reach.below, reach.above) = (dice.pick(&[0, 1, 2, 7]), dice.pick(&[0, 1, 2]));
            if let Some(own) = reach.list {
                let mut ghosts = |count| Vec::from_iter((0..count).map(|_| dice.below(reach.size)));
                reach.list =
                    Some([&ghosts(reach.below), own, &ghosts(reach.above)].concat().leak());
            }
        }
        let mut order = Vec::from_iter(0..reaches.len());
        if dice.below(2) == 0 {
            shuffle(dice, &mut order);
        }
        let shape = Vec::from_iter(
            order.iter().map(|&at| reaches[at]).map(|it| it.below + it.count + it.above),
        );
        let is_wide = dice.below(4) == 0;
        let step = dice.pick(&[1, 1, 3]) * (1 + usize::from(is_wide));
        let stride = |at: usize| (4 * step as u64 * shape[at + 1..].iter().product::<u64>()) as i64;
        let strides = (0..shape.len()).map(stride).collect();
        let words = vec![0; shape.iter().product::<u64>() as usize * step];
        let (rank, has_corners) = (dice.below(ranks as u64) as usize, dice.below(3) > 0);
        let mut tile =
            Self { rank, reaches, order, has_corners, shape, strides, step, is_wide, words };
        (0..tile.words.len()).step_by(step).for_each(|at| tile.words[at] = dice.below(1000) as i32);
        tile
    }

    fn part(&self, ghosts: bool) -> Part {
        let patch =
            Patch { reaches: &self.reaches, order: &self.order, has_corners: self.has_corners };
        let elements = if ghosts { patch.ghosts() } else { patch.interior() }.unwrap();
        // The values are small, so a wide one has them in its first word.
        let datatype = Datatype::integer(if self.is_wide { 8 } else { 4 }, true, ByteOrder::NATIVE);
        Part { array: 0, elements, datatype }
    }

    /// The word and the global offset of each ghost cell that takes part, or else of each other cell.
    fn cells(&self, ghosts: bool) -> Vec<(usize, usize)> {
        let is_empty = self.reaches.iter().any(|it| it.count == 0 && it.list.is_none());
        let cell = |number: usize| {
            let (places, mut global, mut outside) = (coordinates_of(number, &self.shape), 0, 0);
            for (dimension, reach) in self.reaches.iter().enumerate() {
                let place = places[self.order.iter().position(|&it| it == dimension).unwrap()];
                let (size, at) =
                    (reach.size as i64, (reach.start + place) as i64 - reach.below as i64);
                let at = match reach.list {
                    Some(list) => list[place as usize] as i64,
                    None => (reach.is_periodic || (0..size).contains(&at))
                        .then(|| at.rem_euclid(size))?,
                };
                outside += usize::from(!(reach.below..reach.below + reach.count).contains(&place));
                global = global * size + at;
            }
            ((outside > 0) == ghosts && (self.has_corners || outside < 2))
                .then_some((number * self.step, global as usize))
        };
        (0..self.words.len() / self.step).filter(|_| !is_empty).filter_map(cell).collect()
    }
}

/// Tiles that hold each element once. One dimension may be dealt out as lists.
fn tiling(dice: &mut Dice, ranks: usize, dims: &[u64]) -> Vec<Tile> {
    let (listed, mut all) = (dice.below(2 * dims.len() as u64) as usize, vec![Vec::new()]);
    for (dimension, &size) in dims.iter().enumerate() {
        let mut columns = Vec::from_iter(0..size as usize);
        if dice.below(4) > 0 {
            shuffle(dice, &mut columns);
        }
        let columns = &*Vec::from_iter(columns.into_iter().map(|it| it as u64)).leak();
        let mut cuts = vec![0, size];
        cuts.extend((0..dice.below(3)).map(|_| dice.below(size + 1)));
        cuts.sort();
        let is_periodic = dice.below(2) == 0;
        let reaches = cuts.windows(2).map(|ends| {
            let list = (dimension == listed).then(|| &columns[ends[0] as usize..ends[1] as usize]);
            Reach {
                size,
                start: ends[0],
                count: ends[1] - ends[0],
                is_periodic,
                list,
                ..Reach::default()
            }
        });
        all = reaches
            .flat_map(|reach| {
                all.iter().map(move |before: &Vec<_>| [&before[..], &[reach]].concat())
            })
            .collect();
    }
    all.into_iter().map(|reaches| Tile::new(dice, ranks, reaches)).collect()
}

/// `sides` has the numbers of the tiles of each side, and whether it takes their ghost cells.
fn exchange(
    dice: &mut Dice,
    ranks: usize,
    tiles: &mut [Tile],
    sides: [(std::ops::Range<usize>, bool); 2],
    rules: Rules,
) -> usize {
    let addresses = Vec::from_iter(tiles.iter_mut().map(|tile| tile.words.as_mut_ptr().cast()));
    let own = |rank: usize, side: usize| {
        Vec::from_iter(sides[side].0.clone().filter(|&at| tiles[at].rank == rank))
    };
    let parts = |rank, side: usize| {
        own(rank, side).iter().map(|&at| tiles[at].part(sides[side].1)).collect()
    };
    let orders = Vec::from_iter(
        (0..ranks).map(|rank| Order { parts: [0, 1].map(|side| parts(rank, side)), rules }),
    );
    let mut plans = plan_orders(dice, &orders, 200).unwrap();
    let buffer = |_, rank, side: Side, part: usize| {
        let at = own(rank, side as usize)[part];
        let Tile { shape, strides, step, is_wide, .. } = &tiles[at];
        let strides = (*step > 1 + usize::from(*is_wide)).then_some(&strides[..]);
        Buffer { dims: (at % 2 == 0).then_some(shape), strides, ..Buffer::packed(addresses[at]) }
    };
    complete(dice, &mut plans, 1, buffer).unpacked
}

#[test]
fn boxes_fill_boxes_and_ghost_cells_and_take_the_sums_of_those() {
    let (dice, mut unpacked) = (&mut Dice::new(), 0);
    for _ in 0..CASES {
        let (ranks, rank) = (1 + dice.below(5) as usize, 1 + dice.below(3) as usize);
        let dims = Vec::from_iter((0..rank).map(|_| 1 + dice.below([90, 40, 6][rank - 1])));
        let mut tiles = tiling(dice, ranks, &dims);
        let (first, mut owners) =
            (0..tiles.len(), vec![(0, 0); dims.iter().product::<u64>() as usize]);
        for (number, tile) in tiles.iter().enumerate() {
            tile.cells(false)
                .into_iter()
                .for_each(|(word, global)| owners[global] = (number, word));
        }
        tiles.extend(tiling(dice, ranks, &dims));
        let sum = Rules { operation: Some(Operation::Sum), is_reversed: true, ..Rules::default() };
        let jobs = [
            ([(first.clone(), true), (first.clone(), false)], sum),
            ([(first.clone(), false), (first.clone(), true)], Rules::default()),
            ([(first.clone(), false), (first.end..tiles.len(), false)], Rules::default()),
        ];
        for (sides, rules) in jobs {
            let mut expected = Vec::from_iter(tiles.iter().map(|tile| tile.words.clone()));
            let (askers, ghosts) = sides[usize::from(!rules.is_reversed)].clone();
            for asker in askers {
                for (word, global) in tiles[asker].cells(ghosts) {
                    let (owner, owned) = owners[global];
                    match rules.is_reversed {
                        true => expected[owner][owned] += tiles[asker].words[word],
                        false => expected[asker][word] = tiles[owner].words[owned],
                    }
                }
            }
            unpacked += exchange(dice, ranks, &mut tiles, sides, rules);
            for (tile, expected) in tiles.iter().zip(expected) {
                assert_eq!(tile.words, expected, "{rules:?} {:?} {:?}", tile.reaches, tile.order);
            }
        }
    }
    assert!(unpacked > CASES);
}
