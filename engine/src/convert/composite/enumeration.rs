//! From one enumeration to another, by name.

use crate::convert::{ConvertError, Exception, Hooks, Stopped, Verdict};
use crate::datatype::{Class, Constant, Datatype, Enumeration, Kind};
use crate::memory::{copy_of, filled, vec_for};

/// What a value becomes when the destination has no name for it.
const UNNAMED: u8 = 0xff;

/// Whether every constant of `part` is in `whole`, with the same bytes.
pub fn extends(whole: &Enumeration, part: &Enumeration) -> bool {
    let has = |constant: &Constant| whole.constant(&constant.name) == Some(constant);
    whole.base() == part.base() && part.constants().iter().all(has)
}

/// Whether the enumeration `src` converts as its base does, and not by name.
pub fn goes_by_number(src: &Datatype, dst: &Datatype) -> bool {
    match (src.class(), dst.class()) {
        (_, Class::Integer(_) | Class::Float(_)) => true,
        // So h5py's booleans, for example, become logicals.
        (Class::Enumeration(from), Class::Enumeration(to)) => {
            let has_namesake = |constant: &Constant| from.constant(&constant.name).is_some();
            dst.is_logical() && (src.is_logical() || !to.constants().iter().any(has_namesake))
        }
        _ => src.is_logical(),
    }
}

#[derive(Debug)]
pub struct Renumbering {
    src: Datatype,
    dst: Datatype,
    /// The source values that have a namesake, packed and sorted as bytes, and those namesakes.
    keys: Vec<u8>,
    values: Vec<u8>,
}

impl Renumbering {
    pub fn new(
        (src, from): (&Datatype, &Enumeration),
        (dst, to): (&Datatype, &Enumeration),
    ) -> Result<Self, ConvertError> {
        let mut pairs = vec_for(from.constants().len())?;
        pairs.extend(
            from.constants().iter().filter_map(|constant| {
                Some((&constant.value, &to.constant(&constant.name)?.value))
            }),
        );
        if pairs.is_empty() {
            let [src, dst] = [from, to].map(|side| side.constants().first().map(|it| &it.name));
            return Err(ConvertError::unrelated(Kind::Enumeration, src, dst));
        }
        pairs.sort_unstable();
        let (mut keys, mut values) =
            (vec_for(pairs.len() * src.size())?, vec_for(pairs.len() * dst.size())?);
        for (key, value) in pairs {
            keys.extend_from_slice(key);
            values.extend_from_slice(value);
        }
        Ok(Self { src: src.clone(), dst: dst.clone(), keys, values })
    }

    fn find(&self, key: &[u8]) -> Option<&[u8]> {
        let (mut low, mut high) = (0, self.keys.len() / key.len());
        while low < high {
            let middle = (low + high) / 2;
            // Byte by byte, because a call of `memcmp` costs more than a short key.
            match self.keys[middle * key.len()..][..key.len()].iter().cmp(key) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => {
                    return Some(&self.values[middle * self.dst.size()..][..self.dst.size()]);
                }
            }
        }
        None
    }

    pub unsafe fn run(
        &self,
        src: *const u8,
        dst: *mut u8,
        count: usize,
        hooks: &Hooks,
    ) -> Result<(), Stopped> {
        let (src_size, dst_size) = (self.src.size(), self.dst.size());
        for done in 0..count {
            // SAFETY: both elements are among the caller's, and every value has `dst_size` bytes.
            unsafe {
                let (key, dst) = (
                    std::slice::from_raw_parts(src.add(done * src_size), src_size),
                    dst.add(done * dst_size),
                );
                if let Some(value) = self.find(key) {
                    dst.copy_from_nonoverlapping(value.as_ptr(), dst_size);
                } else if let Some(value) =
                    self.ask(key, hooks).map_err(|error| Stopped { done, error })?
                {
                    dst.copy_from_nonoverlapping(value.as_ptr(), dst_size);
                } else {
                    dst.write_bytes(UNNAMED, dst_size);
                }
            }
        }
        Ok(())
    }

    /// The handler's value for a `key` without a namesake, if it gives one.
    fn ask(&self, key: &[u8], hooks: &Hooks) -> Result<Option<Vec<u8>>, ConvertError> {
        let Some(handler) = hooks.handler() else { return Ok(None) };
        let (mut key, mut value) = (copy_of(key)?, filled(UNNAMED, self.dst.size())?);
        match handler.handle(Exception::TooHigh, (&self.src, &mut key), (&self.dst, &mut value)) {
            Verdict::Abort => Err(ConvertError::Aborted),
            Verdict::OutOfMemory => Err(ConvertError::HandlerOutOfMemory),
            Verdict::Unhandled => Ok(None),
            Verdict::Handled => Ok(Some(value)),
        }
    }
}
