//! To an enumeration: from another by name, and from an integer by value.

use super::as_integer;
use crate::convert::{Conversion, ConvertError, Exception, Hooks, Stopped, Verdict};
use crate::datatype::{ByteOrder, Class, Constant, Datatype, Enumeration, Kind};
use crate::kernel::Simd;
use crate::memory::{OutOfMemory, copy_of, filled, vec_for};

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
        (_, Class::Integer(_) | Class::Float(_) | Class::Bitfield(_)) => true,
        (Class::Enumeration(from), Class::Enumeration(to)) => {
            let has_namesake = |constant: &Constant| from.constant(&constant.name).is_some();
            let by_name = match truth_values(from) {
                Some([no, _]) => no.iter().any(|&byte| byte != 0),
                None => to.constants().iter().any(has_namesake),
            };
            dst.is_logical() && !by_name
        }
        _ => src.is_logical(),
    }
}

/// Those for false and true, if it has just these two, in any case and with or without dots.
pub fn truth_values(enumeration: &Enumeration) -> Option<[&[u8]; 2]> {
    let constants = Some(enumeration.constants()).filter(|all| all.len() == 2)?;
    let value_of = |word: &[u8]| {
        let found = constants.iter().find(|Constant { name, .. }| {
            let bare = name.strip_prefix(b".").and_then(|rest| rest.strip_suffix(b"."));
            bare.unwrap_or(name).eq_ignore_ascii_case(word)
        });
        found.map(|constant| &*constant.value)
    };
    Some([value_of(b"false")?, value_of(b"true")?])
}

#[derive(Debug)]
pub struct Renumbering {
    src: Datatype,
    dst: Datatype,
    /// Makes keys of source elements that have bits without a value. Others are their own keys.
    to_key: Option<Conversion>,
    /// The keys that have a counterpart, packed and sorted as bytes, and those counterparts.
    keys: Vec<u8>,
    values: Vec<u8>,
    /// For each value of one byte of a key, a key to try first.
    likely: [u8; 256],
    telling_byte: usize,
}

impl Renumbering {
    pub fn by_name(
        (src, from): (&Datatype, &Enumeration),
        (dst, to): (&Datatype, &Enumeration),
    ) -> Result<Self, ConvertError> {
        let mut pairs = vec_for(from.constants().len())?;
        match truth_values(from).zip(truth_values(to)).filter(|_| dst.is_logical()) {
            Some((from, to)) => pairs.extend(from.into_iter().zip(to)),
            None => pairs.extend(from.constants().iter().filter_map(|constant| {
                Some((&*constant.value, &*to.constant(&constant.name)?.value))
            })),
        }
        if pairs.is_empty() {
            let [src, dst] = [from, to].map(|side| side.constants().first().map(|it| &it.name));
            return Err(ConvertError::unrelated(Kind::Enumeration, src, dst));
        }
        Ok(Self::of_pairs((src, dst), &mut pairs)?)
    }

    /// `src` is an integer or a bitfield.
    pub fn by_value(
        src: &Datatype,
        (dst, to): (&Datatype, &Enumeration),
        simd: Simd,
    ) -> Result<Self, ConvertError> {
        let (integer, base, labels) = (as_integer(src), to.base(), to.constants());
        let has_padding =
            src.class().bits().is_some_and(|bits| usize::from(bits.precision) < 8 * src.size());
        let key = &if has_padding { without_padding(&integer) } else { integer.clone() };
        // A label has a key if its value comes back from there. Another that saturates does not.
        let whole = without_padding(base);
        let mut given = vec_for(labels.len() * base.size())?;
        labels.iter().for_each(|label| given.extend_from_slice(&label.value));
        let keys = converted(&given, (base, key), simd)?;
        let (wanted, back) =
            (converted(&given, (base, &whole), simd)?, converted(&keys, (key, &whole), simd)?);
        let survives =
            wanted.chunks(base.size()).zip(back.chunks(base.size())).map(|(a, b)| a == b);
        let all = keys.chunks(src.size()).zip(given.chunks(base.size())).zip(survives);
        let mut pairs = vec_for(labels.len())?;
        pairs.extend(all.filter_map(|(pair, survives)| survives.then_some(pair)));
        let to_key = has_padding.then(|| Conversion::new(&integer, key, simd)).transpose()?;
        Ok(Self { to_key, ..Self::of_pairs((src, dst), &mut pairs)? })
    }

    /// Each pair is a key and the destination element that it becomes.
    pub fn of_pairs(
        (src, dst): (&Datatype, &Datatype),
        pairs: &mut [(&[u8], &[u8])],
    ) -> Result<Self, OutOfMemory> {
        pairs.sort_unstable();
        let (mut keys, mut values) =
            (vec_for(pairs.len() * src.size())?, vec_for(pairs.len() * dst.size())?);
        let is_big =
            src.innermost().class().bits().is_some_and(|bits| bits.order == ByteOrder::Big);
        let (mut likely, telling_byte) = ([0; 256], if is_big { src.size() - 1 } else { 0 });
        for (index, (key, value)) in pairs.iter().enumerate() {
            keys.extend_from_slice(key);
            values.extend_from_slice(value);
            likely[usize::from(key[telling_byte])] = index as u8;
        }
        Ok(Self {
            src: src.clone(),
            dst: dst.clone(),
            to_key: None,
            keys,
            values,
            likely,
            telling_byte,
        })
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
        let stopped = |done, error: OutOfMemory| Stopped { done, error: error.into() };
        let mut key = filled(0, if self.to_key.is_some() { src_size } else { 0 })
            .map_err(|error| stopped(0, error))?;
        let mut done = 0;
        // SAFETY: the elements are among the caller's, a key has `src_size` bytes, and every value
        // has `dst_size`.
        unsafe {
            while done < count {
                if self.to_key.is_none() {
                    done += self.run_likely(
                        src.add(done * src_size),
                        dst.add(done * dst_size),
                        count - done,
                    );
                    if done == count {
                        break;
                    }
                }
                let element = std::slice::from_raw_parts(src.add(done * src_size), src_size);
                let dst = dst.add(done * dst_size);
                let found = match &self.to_key {
                    None => self.find(element),
                    Some(to_key) => {
                        to_key.run(element.as_ptr(), key.as_mut_ptr(), 1, Hooks::none())?;
                        self.find(&key)
                    }
                };
                if let Some(value) = found {
                    dst.copy_from_nonoverlapping(value.as_ptr(), dst_size);
                } else if let Some(value) =
                    self.ask(element, hooks).map_err(|error| Stopped { done, error })?
                {
                    dst.copy_from_nonoverlapping(value.as_ptr(), dst_size);
                } else {
                    dst.write_bytes(UNNAMED, dst_size);
                }
                done += 1;
            }
        }
        Ok(())
    }

    /// Converts the first elements whose keys are the likely ones, if the CPU has numbers of both
    /// sizes. Gives how many they were.
    ///
    /// # Safety
    /// As for [`Self::run`].
    unsafe fn run_likely(&self, src: *const u8, dst: *mut u8, count: usize) -> usize {
        macro_rules! by_sizes {
            ($($from:literal),*) => {
                // SAFETY: the same contract, with those sizes.
                unsafe {
                    match (self.src.size(), self.dst.size()) {
                        $(($from, 1) => self.run_sized::<$from, 1>(src, dst, count),
                        ($from, 2) => self.run_sized::<$from, 2>(src, dst, count),
                        ($from, 4) => self.run_sized::<$from, 4>(src, dst, count),
                        ($from, 8) => self.run_sized::<$from, 8>(src, dst, count),)*
                        _ => 0,
                    }
                }
            };
        }
        by_sizes!(1, 2, 4, 8)
    }

    /// # Safety
    /// As for [`Self::run`], and the elements have `FROM` and `TO` bytes.
    unsafe fn run_sized<const FROM: usize, const TO: usize>(
        &self,
        src: *const u8,
        dst: *mut u8,
        count: usize,
    ) -> usize {
        let (keys, values) = (self.keys.as_chunks::<FROM>().0, self.values.as_chunks::<TO>().0);
        let (src, dst, telling_byte) =
            (src.cast::<[u8; FROM]>(), dst.cast::<[u8; TO]>(), self.telling_byte);
        for done in 0..count {
            // SAFETY: both elements are among the caller's, and the byte lies within the first.
            unsafe {
                let key = src.add(done);
                let index =
                    usize::from(self.likely[usize::from(*key.cast::<u8>().add(telling_byte))]);
                if keys.get(index) != Some(&*key) {
                    return done;
                }
                dst.add(done).write(values[index]);
            }
        }
        count
    }

    /// The handler's value for a `key` without a counterpart, if it gives one.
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

/// The native integer of the same size and sign.
fn without_padding(integer: &Datatype) -> Datatype {
    let is_signed = matches!(integer.class(), Class::Integer(found) if found.signed);
    Datatype::integer(integer.size(), is_signed, ByteOrder::NATIVE)
}

/// Packed integers as those of another type.
fn converted(
    integers: &[u8],
    (from, to): (&Datatype, &Datatype),
    simd: Simd,
) -> Result<Vec<u8>, ConvertError> {
    let (count, conversion) = (integers.len() / from.size(), Conversion::new(from, to, simd)?);
    let mut result = filled(0, count * to.size())?;
    // SAFETY: each side has `count` elements of its type.
    let outcome =
        unsafe { conversion.run(integers.as_ptr(), result.as_mut_ptr(), count, Hooks::none()) };
    outcome.map(|()| result).map_err(|stopped| stopped.error)
}
