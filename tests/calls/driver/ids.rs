//! Live and stale ids, their reference counts, and the library's controls.

use super::c::*;
use super::{Dice, World, edits, heap, queries, succeeds, types};
use std::ffi::CStr;
use std::rc::Rc;
use std::sync::LazyLock;

const MOST_OPEN: usize = 5;

struct Entry<T> {
    id: hid_t,
    references: i32,
    model: Rc<T>,
}

/// An id, and its model unless the id is a bad one.
pub type Picked<T> = (hid_t, Option<Rc<T>>);

/// The ids of one kind.
pub struct Pool<T> {
    open: Vec<Entry<T>>,
    bad: Vec<hid_t>,
    close: extern "C" fn(hid_t) -> herr_t,
}

impl<T> Pool<T> {
    fn new(close: extern "C" fn(hid_t) -> herr_t) -> Self {
        Self { open: vec![], bad: vec![H5I_INVALID_HID, 7, hid_t::MAX], close }
    }

    /// Most often the newest, so that steps build on each other.
    pub fn pick(&self, dice: &mut Dice) -> Picked<T> {
        if self.open.is_empty() || dice.one_in(40) {
            return (dice.pick(&self.bad), None);
        }
        let age = dice.below(2 * MOST_OPEN);
        let entry = self.open.iter().rev().nth(age).or(self.open.last()).unwrap();
        (entry.id, Some(entry.model.clone()))
    }

    /// Takes in a new id if the call that gave it should have succeeded, with this model.
    #[track_caller]
    pub fn add(&mut self, id: hid_t, model: Option<T>) -> Picked<T> {
        succeeds(id, model.is_some());
        let Some(model) = model.map(Rc::new) else { return (id, None) };
        assert!(!self.bad.contains(&id) && self.open.iter().all(|entry| entry.id != id));
        self.open.push(Entry { id, references: 1, model: model.clone() });
        (id, Some(model))
    }

    /// Notes a change if the call that gave `status` should have succeeded, with this model.
    #[track_caller]
    pub fn update(&mut self, id: hid_t, status: herr_t, model: Option<T>) {
        succeeds(status, model.is_some());
        if let Some(model) = model {
            self.open.iter_mut().find(|entry| entry.id == id).unwrap().model = Rc::new(model);
        }
    }

    /// Closes the oldest ids until `kept` are left.
    fn trim(&mut self, kept: usize) {
        for entry in self.open.drain(..self.open.len().saturating_sub(kept)) {
            (0..entry.references).for_each(|_| _ = succeeds((self.close)(entry.id), true));
            self.bad.push(entry.id);
        }
    }

    fn count_references(&mut self, dice: &mut Dice) {
        let (id, _) = self.pick(dice);
        let index = self.open.iter().position(|entry| entry.id == id);
        assert_eq!(call!(H5Iis_valid(id)), index.is_some().into());
        let way = dice.below(4);
        let result = match way {
            0 => call!(H5Iget_ref(id)),
            1 => call!(H5Iinc_ref(id)),
            2 => call!(H5Idec_ref(id)),
            _ => (self.close)(id),
        };
        succeeds(result, index.is_some());
        let Some(index) = index else { return };
        let references = &mut self.open[index].references;
        *references += [0, 1, -1, -1][way];
        assert_eq!(result, if way == 3 { 0 } else { *references });
        if *references == 0 {
            self.bad.push(self.open.remove(index).id);
        }
    }
}

impl World<'_> {
    pub fn trim(&mut self) {
        self.trim_to(MOST_OPEN);
    }

    fn trim_to(&mut self, kept: usize) {
        self.spaces.trim(kept);
        self.types.trim(kept);
        self.plans.trim(kept);
        self.iterators.trim(kept);
    }
}

pub fn open_world(dice: Dice) -> World {
    succeeds(call!(H5Eset_auto2(H5E_DEFAULT, None, null_mut())), true);
    LazyLock::force(&heap::COUNTED);
    let mut world = World {
        dice,
        spaces: Pool::new(H5Sclose),
        types: Pool::new(H5Tclose),
        plans: Pool::new(H5Dplan_close),
        iterators: Pool::new(H5Ssel_iter_close),
    };
    set_controls(&mut world);
    edits::create(&mut world);
    types::create(&mut world);
    world
}

pub fn close_world(mut world: World) {
    for entry in &world.spaces.open {
        queries::check_contents(entry.id, &entry.model);
    }
    world.trim_to(0);
    let (mut index, mut open) = (0, -1);
    succeeds(call!(h5slab_pvar_get_index(c"open_ids".as_ptr(), &mut index)), true);
    succeeds(call!(h5slab_pvar_read(index, &mut open)), true);
    assert_eq!(open, 1, "ids left open, with the counting transfer list");
    heap::check_all_freed();
}

pub fn count_references(World { dice, spaces, types, plans, iterators }: &mut World) {
    match dice.below(5) {
        0 => spaces.count_references(dice),
        1 => types.count_references(dice),
        2 => plans.count_references(dice),
        3 => iterators.count_references(dice),
        _ => {
            succeeds(call!(H5Tclose(spaces.pick(dice).0)), false);
            succeeds(call!(H5Sclose(plans.pick(dice).0)), false);
            succeeds(call!(H5Dplan_close(iterators.pick(dice).0)), false);
            succeeds(call!(H5Ssel_iter_close(types.pick(dice).0)), false);
        }
    }
}

/// The thresholds are low enough for small arrays to take the routes of large ones.
pub fn set_controls(World { dice, .. }: &mut World) {
    let set = |name: &CStr, value: i64| {
        trace!("{name:?} is {value}");
        let mut index = 0;
        succeeds(call!(h5slab_cvar_get_index(name.as_ptr(), &mut index)), true);
        succeeds(call!(h5slab_cvar_write(index, value)), true);
    };
    let (mut index, mut widest) = (0, 0);
    succeeds(call!(h5slab_cvar_get_index(c"simd".as_ptr(), &mut index)), true);
    call!(h5slab_cvar_get_info(index, null_mut(), 0, null_mut(), 0, null_mut(), &mut widest));
    set(c"simd", dice.within(0, widest as u64) as i64);
    set(c"threads", if dice.one_in(8) { dice.pick(&[2, 3]) } else { 1 });
    set(c"thread_bytes", dice.pick(&[1000, 100, 1]));
    set(c"stream_bytes", dice.pick(&[1 << 30, 0, 500]));
}
