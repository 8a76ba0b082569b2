//! Undoes deflate, shuffle and Fletcher-32, in any order.

use super::make_way;
use crate::abi::hid_t;
use crate::hosted::ffi;
use h5slab_engine::kernel::copy::copy_block;
use h5slab_engine::kernel::{Block, Simd, Step};
use h5slab_engine::memory::OutOfMemory;
use libdeflate_sys as deflate;
use std::ptr::{NonNull, null_mut};

const CHECKSUM_BYTES: usize = 4;

/// In the order in which they were applied.
pub struct Filters(Vec<Filter>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Filter {
    Deflate,
    /// With the size of an element.
    Shuffle(usize),
    Fletcher32,
}

pub enum Undecoded {
    /// What is wrong with the chunk.
    Damaged(&'static str),
    OutOfMemory,
}

impl From<OutOfMemory> for Undecoded {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

impl Filters {
    /// Those of a dataset creation property list, unless one is unknown or has odd parameters.
    pub fn of(list: hid_t) -> Option<Self> {
        let filter = |index| {
            let (mut count, mut value) = (1, 0);
            // SAFETY: there is room for `count` values, and no name is asked for.
            let id = unsafe {
                let (name, abilities) = (null_mut(), null_mut());
                ffi::H5Pget_filter2(list, index, &mut 0, &mut count, &mut value, 0, name, abilities)
            };
            match (id, count, value) {
                (1, 1, ..=9) => Some(Filter::Deflate),
                (2, 1, 1..) => Some(Filter::Shuffle(value as usize)),
                (3, _, _) => Some(Filter::Fletcher32),
                _ => None,
            }
        };
        let count = u32::try_from(ffi::H5Pget_nfilters(list)).ok().filter(|&count| count <= 32)?;
        (0..count).map(filter).collect::<Option<_>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn compresses(&self) -> bool {
        self.0.contains(&Filter::Deflate)
    }

    /// Turns a stored chunk into its `size` bytes. Bit k of `skipped` says that filter k was not
    /// applied.
    pub fn undo(
        &self,
        skipped: u32,
        size: usize,
        chunk: &mut Vec<u8>,
        scratch: &mut Scratch,
    ) -> Result<(), Undecoded> {
        let applied = |before: usize| {
            let numbered = self.0[..before].iter().enumerate();
            numbered.filter(move |&(number, _)| skipped >> number & 1 == 0)
        };
        for (number, filter) in applied(self.0.len()).rev() {
            match *filter {
                Filter::Deflate => {
                    let most = applied(number).fold(size, |bytes, (_, f)| f.makes_at_most(bytes));
                    scratch.inflate(chunk, most)?;
                }
                Filter::Shuffle(element) => scratch.unshuffle(chunk, element)?,
                Filter::Fletcher32 => strip_checksum(chunk)?,
            }
        }
        match chunk.len() == size {
            true => Ok(()),
            false => Err(Undecoded::Damaged("it does not have the size of a chunk")),
        }
    }
}

impl Filter {
    fn makes_at_most(self, bytes: usize) -> usize {
        match self {
            // With the fixed codes a byte takes up to 9 bits.
            Self::Deflate => bytes.saturating_add(bytes / 4 + 1024),
            Self::Shuffle(_) => bytes,
            Self::Fletcher32 => bytes.saturating_add(CHECKSUM_BYTES),
        }
    }
}

/// What one thread needs. Each step writes into `other`, which then changes places with the chunk.
#[derive(Default)]
pub struct Scratch {
    other: Vec<u8>,
    inflater: Option<NonNull<deflate::libdeflate_decompressor>>,
}

impl Scratch {
    fn inflate(&mut self, chunk: &mut Vec<u8>, most: usize) -> Result<(), Undecoded> {
        let (to, mut made) = (make_way(&mut self.other, most)?, 0);
        // SAFETY: the inflater is this thread's own. It writes at most `most` bytes, and says how many.
        unsafe {
            self.inflater =
                self.inflater.or_else(|| NonNull::new(deflate::libdeflate_alloc_decompressor()));
            let inflater = self.inflater.ok_or(Undecoded::OutOfMemory)?.as_ptr();
            let (from, to) = (chunk.as_ptr().cast(), to.cast());
            match deflate::libdeflate_zlib_decompress(
                inflater,
                from,
                chunk.len(),
                to,
                most,
                &mut made,
            ) {
                deflate::libdeflate_result_LIBDEFLATE_SUCCESS => self.other.set_len(made),
                deflate::libdeflate_result_LIBDEFLATE_INSUFFICIENT_SPACE => {
                    return Err(Undecoded::Damaged("it inflates past the size of a chunk"));
                }
                _ => return Err(Undecoded::Damaged("it does not inflate")),
            }
        }
        std::mem::swap(chunk, &mut self.other);
        Ok(())
    }

    /// The chunk has the first byte of every element, then the second, and so on, and then what is
    /// left over.
    fn unshuffle(&mut self, chunk: &mut Vec<u8>, size: usize) -> Result<(), OutOfMemory> {
        let count = chunk.len() / size;
        if size == 1 || count <= 1 {
            return Ok(());
        }
        let to = make_way(&mut self.other, chunk.len())?;
        let inner = Step { count: size, src: count as isize, dst: 1 };
        let outer = Step { count, src: 1, dst: size as isize };
        // SAFETY: the block is the first `count * size` bytes of both buffers.
        unsafe {
            copy_block(Simd::current(), chunk.as_ptr(), to, &Block { run: 1, inner, outer });
            self.other.set_len(count * size);
        }
        self.other.extend_from_slice(&chunk[count * size..]);
        std::mem::swap(chunk, &mut self.other);
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // SAFETY: it came from libdeflate, and nothing else has it.
        self.inflater.inspect(|inflater| unsafe {
            deflate::libdeflate_free_decompressor(inflater.as_ptr())
        });
    }
}

fn strip_checksum(chunk: &mut Vec<u8>) -> Result<(), Undecoded> {
    let (data, stored) =
        chunk.split_last_chunk().ok_or(Undecoded::Damaged("it has no checksum"))?;
    let [a, b, c, d] = fletcher32(data).to_le_bytes();
    // HDF5 before 1.6.3 wrote the second form on little-endian machines.
    if ![[a, b, c, d], [b, a, d, c]].contains(stored) {
        return Err(Undecoded::Damaged("its Fletcher-32 checksum is wrong"));
    }
    chunk.truncate(chunk.len() - CHECKSUM_BYTES);
    Ok(())
}

/// Over big-endian words, of which an odd last byte starts one. Each sum is modulo 65535, but is 0
/// only if every word is.
fn fletcher32(data: &[u8]) -> u32 {
    /// Each lane sums every so-manyth word, so that the loop runs on vectors.
    const LANES: usize = 16;
    /// The sums of so many rows of words fit 32 bits.
    const ROWS: usize = 256;
    let fold = |sum: u64| if sum == 0 { 0 } else { (sum - 1) % 65535 + 1 };
    let (rows, rest) = data.as_chunks::<{ 2 * LANES }>();
    let (mut low, mut high) = (0u64, 0u64);
    for rows in rows.chunks(ROWS) {
        let (mut sums, mut sums_of_sums) = ([0u32; LANES], [0u32; LANES]);
        for row in rows {
            for (lane, &word) in row.as_chunks().0.iter().enumerate() {
                sums[lane] += u32::from(u16::from_be_bytes(word));
                sums_of_sums[lane] += sums[lane];
            }
        }
        high += low * (rows.len() * LANES) as u64;
        for lane in 0..LANES {
            // A word counts once for itself and for each word after it.
            high +=
                LANES as u64 * u64::from(sums_of_sums[lane]) - lane as u64 * u64::from(sums[lane]);
            low += u64::from(sums[lane]);
        }
        (low, high) = (fold(low), fold(high));
    }
    for word in rest.chunks(2) {
        low += u64::from(u16::from_be_bytes([word[0], word.get(1).copied().unwrap_or(0)]));
        high += low;
    }
    (fold(high) << 16 | fold(low)) as u32
}
