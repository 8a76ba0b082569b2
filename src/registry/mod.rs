//! Ids and the objects behind them.
//!
//! Each object has its own lock, for changes and queries. Calls that move data take none: they
//! read a *view*, an immutable form of the object that is made on first use and withdrawn by a
//! change. Reading a view writes to no shared cache line, and the view outlives its id, so a
//! callback may close the id.

#[cfg(not(hosted))]
mod at_close;
mod fork;
mod id;
mod lock;
mod published;
mod slots;

#[cfg(not(hosted))]
pub use at_close::AT_CLOSE;
pub use id::Kind;
#[cfg(hosted)]
pub use id::refusal;
pub use lock::Lock;

use crate::abi::hid_t;
use crate::failure::{Cause, Failure, Result};
use fork::Moment;
use h5slab_engine::counter::{self, Counter};
use lock::Guard;
use published::{Held, Published};
use slots::Slots;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{self, AtomicBool};

/// The calls return a count of references as an `int`.
const MAX_REFERENCES: u32 = i32::MAX.cast_unsigned();

/// Something that an id can name.
pub trait Object: Send + 'static {
    const KIND: Kind;
    type View: Send + Sync + 'static;

    fn view(&mut self) -> Result<Self::View>;
}

struct Entry<T> {
    object: T,
    references: u32,
}

struct State<T> {
    /// Counts the slot's occupants, so that the id of an earlier one is refused.
    generation: u32,
    entry: Option<Entry<T>>,
}

struct Labelled<V> {
    id: hid_t,
    view: V,
}

struct Slot<T: Object> {
    state: Lock<State<T>>,
    published: Published<Labelled<T::View>>,
}

impl<T: Object> Default for Slot<T> {
    fn default() -> Self {
        let state = State { generation: id::FIRST_GENERATION, entry: None };
        Self { state: Lock::new(state), published: Published::empty() }
    }
}

/// An object's view, as it was when it was asked for.
pub struct Viewed<V>(Held<Labelled<V>>);

impl<V> Deref for Viewed<V> {
    type Target = V;

    #[inline]
    fn deref(&self) -> &V {
        &self.0.view
    }
}

/// A slot that is kept for an object still to be made.
pub struct Vacancy<T: Object> {
    slots: &'static Slots<Slot<T>>,
    index: u32,
    slot: &'static Slot<T>,
}

impl<T: Object> Vacancy<T> {
    /// Gives `object` an id, with one reference.
    #[inline(always)]
    pub fn fill(self, object: T) -> hid_t {
        let Self { index, slot, .. } = *ManuallyDrop::new(self);
        let mut state = slot.state.lock();
        state.entry = Some(Entry { object, references: 1 });
        counter::add(Counter::OpenIds, 1);
        id::compose(T::KIND, state.generation, index)
    }
}

impl<T: Object> Drop for Vacancy<T> {
    fn drop(&mut self) {
        self.slots.give_back(self.index);
    }
}

/// The objects of one kind.
pub struct Registry<T: Object> {
    slots: Slots<Slot<T>>,
    /// Whether it is in [`IN_USE`].
    listed: AtomicBool,
}

/// The registries that have ever issued an id.
static IN_USE: Lock<Vec<&'static dyn AnyRegistry>> = Lock::new(Vec::new());

/// What can be done with an id of any kind.
pub trait AnyRegistry: Sync {
    fn kind(&self) -> Kind;
    fn references(&self, id: hid_t) -> Result<u32>;
    /// Adds a reference. Returns how many there are.
    fn retain(&self, id: hid_t) -> Result<u32>;
    fn release(&self, id: hid_t) -> Result<u32>;
    fn close_all(&self);
    fn at_fork(&'static self, moment: &Moment);
}

impl<T: Object> AnyRegistry for Registry<T> {
    fn kind(&self) -> Kind {
        T::KIND
    }

    fn references(&self, id: hid_t) -> Result<u32> {
        self.locked(id, |_, entry| Ok(entry.references))
    }

    fn retain(&self, id: hid_t) -> Result<u32> {
        self.locked(id, |_, entry| {
            if entry.references == MAX_REFERENCES {
                return Err(Failure::bad_value(format_args!(
                    "id {id} has {MAX_REFERENCES} references, which is the limit"
                )));
            }
            entry.references += 1;
            Ok(entry.references)
        })
    }

    fn release(&self, id: hid_t) -> Result<u32> {
        Registry::release(self, id)
    }

    fn close_all(&self) {
        self.close_where(|_| true);
    }

    fn at_fork(&'static self, moment: &Moment) {
        self.slots.at_fork(moment, |slot| slot.state.at_fork(moment, |_| ()));
    }
}

/// The registry of the kind that `id` is of.
pub fn of(id: hid_t) -> Result<&'static dyn AnyRegistry> {
    let kind = Kind::of(id);
    let found = IN_USE.lock().iter().copied().find(|registry| Some(registry.kind()) == kind);
    found.ok_or_else(|| Failure::new(Cause::BadId, format_args!("id {id} was never issued")))
}

/// Closes every id of every kind, however many references it has.
pub fn close_all() {
    let registries = IN_USE.lock().clone();
    registries.into_iter().for_each(AnyRegistry::close_all);
    published::free_retired();
}

impl<T: Object> Registry<T> {
    pub const fn new() -> Self {
        Self { slots: Slots::new(), listed: AtomicBool::new(false) }
    }

    /// Gives `object` an id, with one reference.
    #[inline(always)]
    pub fn insert(&'static self, object: T) -> Result<hid_t> {
        Ok(self.reserve()?.fill(object))
    }

    /// The part of [`Self::insert`] that can fail, for an object whose making cannot be undone.
    #[inline(always)]
    pub fn reserve(&'static self) -> Result<Vacancy<T>> {
        if !self.listed.load(Acquire) {
            self.list();
        }
        let (index, slot) = self.slots.take()?;
        Ok(Vacancy { slots: &self.slots, index, slot })
    }

    #[cold]
    #[inline(never)]
    fn list(&'static self) {
        fork::keep_in_static_programs();
        let mut in_use = IN_USE.lock();
        if !self.listed.swap(true, Release) {
            in_use.push(self);
        }
    }

    /// Runs `change` under the object's lock. It must not call back into the user's code.
    #[inline]
    pub fn edit<R>(&self, id: hid_t, change: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        self.locked(id, |slot, entry| {
            // SAFETY: views are published and withdrawn only under the slot's lock.
            drop(unsafe { slot.published.withdraw() });
            change(&mut entry.object)
        })
    }

    /// Like [`Self::edit`], for a `query` that may tidy the object but keeps its meaning.
    #[inline]
    pub fn inspect<R>(&self, id: hid_t, query: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        self.locked(id, |_, entry| query(&mut entry.object))
    }

    #[inline(always)]
    pub fn view(&self, id: hid_t) -> Result<Viewed<T::View>> {
        match self.slots.get(id::index(id)).and_then(|slot| slot.published.pin()) {
            Some(published) if published.id == id => Ok(Viewed(published)),
            _ => self.publish(id),
        }
    }

    /// A copy of the view, or of the item of `predefined` that `id` names.
    pub fn view_or_predefined(&self, id: hid_t, predefined: &[T::View]) -> Result<T::View>
    where
        T::View: Clone,
    {
        match T::KIND.predefined_number(id).and_then(|number| predefined.get(number)) {
            Some(view) => Ok(view.clone()),
            None => Ok(self.view(id)?.clone()),
        }
    }

    #[inline(never)]
    fn publish(&self, id: hid_t) -> Result<Viewed<T::View>> {
        self.locked(id, |slot, entry| {
            let make = || Ok(Arc::new(Labelled { id, view: entry.object.view()? }));
            // SAFETY: views are published and withdrawn only under the slot's lock.
            unsafe { slot.published.get_or_publish(make) }.map(Viewed)
        })
    }

    /// Drops one reference, and with the last one the object. Returns how many are left.
    pub fn release(&self, id: hid_t) -> Result<u32> {
        let (slot, mut state) = self.lock(id)?;
        let entry = state.entry.as_mut().ok_or_else(|| id::refusal(id, T::KIND))?;
        entry.references -= 1;
        if entry.references > 0 {
            return Ok(entry.references);
        }
        self.vacate(id::index(id), slot, state);
        Ok(0)
    }

    /// [`Self::release`] for the kinds whose predefined ids may be closed, to no effect.
    #[cfg(not(hosted))]
    pub fn release_unless_predefined(&self, id: hid_t) -> Result<()> {
        if T::KIND.is_predefined(id) { Ok(()) } else { self.release(id).map(drop) }
    }

    /// Closes the objects that `chosen` picks, however many references they have.
    pub fn close_where(&self, chosen: impl Fn(&T) -> bool) {
        for (index, slot) in self.slots.iter() {
            let state = slot.state.lock();
            if state.entry.as_ref().is_some_and(|entry| chosen(&entry.object)) {
                self.vacate(index, slot, state);
            }
        }
    }

    /// Empties an occupied slot. The object is dropped once the lock is free, since that may wait
    /// for a thread, or call the host or the program.
    fn vacate(&self, index: u32, slot: &Slot<T>, mut state: Guard<'_, State<T>>) {
        // SAFETY: views are published and withdrawn only under the slot's lock.
        let _contents = (unsafe { slot.published.withdraw() }, state.entry.take());
        counter::subtract(Counter::OpenIds, 1);
        state.generation += 1;
        // A slot that has run out of generations is never used again, so no id is issued twice.
        let is_reusable = state.generation <= id::LAST_GENERATION;
        drop(state);
        if is_reusable {
            self.slots.give_back(index);
        }
    }

    #[inline]
    fn locked<R>(
        &self,
        id: hid_t,
        body: impl FnOnce(&Slot<T>, &mut Entry<T>) -> Result<R>,
    ) -> Result<R> {
        let (slot, mut state) = self.lock(id)?;
        body(slot, state.entry.as_mut().ok_or_else(|| id::refusal(id, T::KIND))?)
    }

    #[inline]
    fn lock(&self, id: hid_t) -> Result<(&Slot<T>, Guard<'_, State<T>>)> {
        let refuse = || -> Failure { id::refusal(id, T::KIND) };
        let slot = self.slots.get(id::index(id)).ok_or_else(refuse)?;
        let state = slot.state.lock();
        let current = id::compose(T::KIND, state.generation, id::index(id));
        if current == id { Ok((slot, state)) } else { Err(refuse()) }
    }
}
