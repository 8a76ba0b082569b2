//! The plans with which one rank packs, unpacks and copies.

use super::planner::Holdings;
use super::record::{self, Record};
use super::staging::Staging;
use super::{ExchangeError, Letter, Result, Side};
use crate::convert::{Conversion, Hooks};
use crate::datatype::encoding::decode;
use crate::kernel::Simd;
use crate::layout::Layout;
use crate::memory::{TryGrow, copy_of};
use crate::plan::{Plan, Sides, Transfer};

/// Given a part, by its side and number, some of its elements and their size, says where they lie
/// in the array of one run. `None` leaves them where the dataspace has them.
pub type Placer<'a> = &'a dyn Fn(Side, usize, &Layout, usize) -> Result<Option<Layout>>;

/// Elements of `size` bytes in the buffer of one part.
#[derive(Clone)]
pub struct Area {
    pub part: usize,
    pub layout: Layout,
    pub size: usize,
}

/// Elements that go to or come from one rank, in the type in which they are had.
#[derive(Clone)]
pub struct Leg {
    pub peer: usize,
    /// The peer's staging memory, if the two ranks share theirs.
    pub shared: Option<Staging>,
    pub area: Area,
    /// A gather or a scatter.
    pub plan: Plan,
    pub converts: bool,
}

/// Elements that this rank both has and wants.
#[derive(Clone)]
pub struct Local {
    pub areas: [Area; 2],
    pub plan: Plan,
    pub converts: bool,
}

/// Each pair holds what is had or sent, then what is wanted or received.
#[derive(Default)]
pub struct Routes {
    pub parts: [Vec<Area>; 2],
    /// Sorted by the distance from the sender up to the receiver. All ranks thus take messages in
    /// one order, so the first that is not complete is always under way at both of its ends.
    pub legs: [Vec<Leg>; 2],
    pub locals: Vec<Local>,
}

impl Routes {
    pub fn new(own: &Holdings, answers: &[Letter], rank: usize, ranks: usize) -> Result<Self> {
        let mut routes = Self::default();
        for (areas, parts) in routes.parts.iter_mut().zip(&own.parts) {
            for (part, given) in parts.iter().enumerate() {
                let (layout, size) = (Layout::of(&given.memory)?, given.datatype.size());
                areas.try_push(Area { part, layout, size })?;
            }
        }
        let order = |record: &Record| {
            let (from, to) =
                if record.side == Side::Have { (rank, record.peer) } else { (record.peer, rank) };
            (record.side, (to + ranks - from) % ranks, record.shares)
        };
        let mut records = record::read(answers)?;
        records.sort_unstable_by_key(order);
        // A match that crosses cells arrives in several records.
        for records in records.chunk_by(|a, b| order(a) == order(b)) {
            let whole = Record { elements: record::union(records)?, ..records[0] };
            routes.add(own, &whole, rank)?;
        }
        Ok(routes)
    }

    fn add(&mut self, own: &Holdings, record: &Record, rank: usize) -> Result<()> {
        let area = |side: Side| -> Result<Area> {
            let share = &own.shares[side as usize][record.shares[side as usize]];
            let mut memory = share.global.project(&share.memory, &record.elements)?;
            let layout = Layout::of(memory.snapshot()?)?;
            Ok(Area { layout, ..self.parts[side as usize][share.part] })
        };
        let (&Record { side, peer, .. }, simd) = (record, Simd::current());
        let near = area(side)?;
        let conversion = match side {
            Side::Have => Conversion::copy(near.size),
            Side::Want => {
                let wanted = &own.parts[Side::Want as usize][near.part].datatype;
                Conversion::new(&decode(&record.datatype)?, wanted, simd).map_err(|error| {
                    ExchangeError::Conversion { rank: peer, error }.in_part(side, near.part)
                })?
            }
        };
        let converts = !conversion.is_copy();
        let plan =
            |sides: Sides| Transfer::new(sides, &conversion, Hooks::none(), simd).map(Plan::from);
        if peer == rank {
            let had = area(Side::Have)?;
            let plan = plan(Sides::Between { src: &had.layout, dst: &near.layout })?;
            self.locals.try_push(Local { areas: [had, near], plan, converts })?;
        } else {
            let plan = plan(near.against_packed(side))?;
            self.legs[side as usize].try_push(Leg {
                peer,
                shared: None,
                area: near,
                plan,
                converts,
            })?;
        }
        Ok(())
    }

    /// The same routes within arrays that have shapes and strides of their own.
    pub fn placed(&self, placer: Placer) -> Result<Self> {
        let mut placed = Self { locals: copy_of(&self.locals)?, ..Self::default() };
        let place = |side, area: &mut Area| -> Result<()> {
            let layout = placer(side, area.part, &area.layout, area.size);
            if let Some(layout) = layout.map_err(|error| error.in_part(side, area.part))? {
                area.layout = layout;
            }
            Ok(())
        };
        for side in [Side::Have, Side::Want] {
            let at = side as usize;
            (placed.parts[at], placed.legs[at]) =
                (copy_of(&self.parts[at])?, copy_of(&self.legs[at])?);
            placed.parts[at].iter_mut().try_for_each(|area| place(side, area))?;
            for Leg { area, plan, .. } in &mut placed.legs[at] {
                place(side, area)?;
                *plan = plan.transfer().between(area.against_packed(side))?.into();
            }
        }
        for Local { areas: [had, wanted], plan, .. } in &mut placed.locals {
            place(Side::Have, had)?;
            place(Side::Want, wanted)?;
            let sides = Sides::Between { src: &had.layout, dst: &wanted.layout };
            *plan = plan.transfer().between(sides)?.into();
        }
        Ok(placed)
    }
}

impl Area {
    fn against_packed(&self, side: Side) -> Sides<'_> {
        match side {
            Side::Have => Sides::Gather { src: &self.layout },
            Side::Want => Sides::Scatter { dst: &self.layout },
        }
    }
}

impl Leg {
    pub fn count(&self) -> u64 {
        self.area.layout.count()
    }

    /// The bytes of an element as it travels.
    pub fn wire_size(&self) -> usize {
        self.plan.transfer().sizes().0
    }

    /// The bytes from the buffer's start to an element, if the transport can use the buffer itself.
    pub fn direct_offset(&self, element: u64) -> Option<usize> {
        let Area { layout, size, .. } = &self.area;
        (layout.is_one_run() && !self.converts && self.shared.is_none())
            .then(|| (layout.bounds().start + element) as usize * size)
    }
}
