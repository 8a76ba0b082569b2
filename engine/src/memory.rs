//! Allocation that reports failure, for every size that depends on the input.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

/// The allocator refused a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("out of memory: could not allocate {bytes} bytes")]
pub struct OutOfMemory {
    pub bytes: usize,
}

impl OutOfMemory {
    fn of<T>(items: usize) -> Self {
        Self { bytes: items.saturating_mul(size_of::<T>()) }
    }
}

/// An empty vector with room for exactly `items`.
pub fn vec_for<T>(items: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut vec = Vec::new();
    vec.try_reserve_exact(items).map_err(|_| OutOfMemory::of::<T>(items))?;
    Ok(vec)
}

/// `items` copies of `item`.
pub fn filled<T: Clone>(item: T, items: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut vec = vec_for(items)?;
    vec.resize(items, item);
    Ok(vec)
}

/// A copy of `items`.
pub fn copy_of<T: Clone>(items: &[T]) -> Result<Vec<T>, OutOfMemory> {
    let mut vec = vec_for(items.len())?;
    vec.extend_from_slice(items);
    Ok(vec)
}

/// `Arc::make_mut`, for what is too large to be cloned without a way to fail.
#[inline]
pub fn unshared<T>(
    shared: &mut Arc<T>,
    copy: fn(&T) -> Result<T, OutOfMemory>,
) -> Result<&mut T, OutOfMemory> {
    if Arc::get_mut(shared).is_none() {
        *shared = Arc::new(copy(shared)?);
    }
    Ok(Arc::get_mut(shared).expect("it has one owner"))
}

/// Makes sure that the next insertion into `map` does not allocate.
#[inline]
pub fn with_room<K: Eq + Hash, V, S: BuildHasher>(
    map: &mut HashMap<K, V, S>,
) -> Result<&mut HashMap<K, V, S>, OutOfMemory> {
    map.try_reserve(1).map_err(|_| OutOfMemory::of::<(K, V)>(map.capacity().saturating_mul(2)))?;
    Ok(map)
}

/// Growth that leaves the vector unchanged when it fails.
pub trait TryGrow<T> {
    fn make_room(&mut self, more: usize) -> Result<(), OutOfMemory>;
    fn try_push(&mut self, item: T) -> Result<(), OutOfMemory>;
}

impl<T> TryGrow<T> for Vec<T> {
    #[inline]
    fn make_room(&mut self, more: usize) -> Result<(), OutOfMemory> {
        self.try_reserve(more).map_err(|_| OutOfMemory::of::<T>(self.len().saturating_add(more)))
    }

    #[inline]
    fn try_push(&mut self, item: T) -> Result<(), OutOfMemory> {
        self.make_room(1)?;
        self.push(item);
        Ok(())
    }
}
