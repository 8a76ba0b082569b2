//! Reads contiguous storage through a window that stays in the CPU's cache.

use super::super::described::Dims;
use super::super::file::Files;
use super::super::gain;
use super::super::stop::{Reason, Result, require};
use super::boxes::BoxReader;
use super::{Read, Target, crew, make_way};
use crate::hosted::ffi;
use h5slab_engine::layout::{ChunkPiece, Layout};
use std::fs::File;
use std::io::{Error, ErrorKind};
use std::os::fd::AsRawFd;

const WINDOW_BYTES: usize = 256 << 10;
/// The host reads through a buffer of this size, and longer runs straight into place.
const SIEVE_BYTES: u64 = 64 << 10;

pub fn read(read: &Read, files: &mut Files) -> Result<()> {
    let (layout, size, dset) = (&read.sides.file, read.stored.size() as u64, read.call.dset);
    let (selected, spanned) = (read.selected_bytes(), spanned_bytes(layout, size));
    // The host fills its sieve anew for each point that goes back.
    let sieved = layout.runs().saturating_mul(SIEVE_BYTES);
    let by_host = if layout.has_points() { sieved } else { spanned.min(sieved).max(selected) };
    let by_us = cost_by_runs(layout, size).min(spanned.saturating_mul(gain::BYTE_READ));
    let in_reading = by_host.saturating_mul(gain::BYTE_READ).saturating_sub(by_us);
    require(read.gain.saturating_add(in_reading) > gain::START, Reason::NoGain)?;

    let file = files.of(dset)?;
    let stored_bytes = read.sides.extent.elements() * size;
    require(ffi::H5Dget_storage_size(dset) >= stored_bytes, Reason::Unwritten)?;
    let window = window(read.sides.extent.dims(), read.stored.size());
    let split = read.split(&window)?;
    let windows = split.chunks_at_most()?;
    let Some(file) = &file.direct else {
        let bytes = windows.saturating_mul(window.iter().product::<u64>() * size);
        let beyond_host = bytes.saturating_sub(by_host);
        let cost = gain::plus(gain::cost_of_boxes(windows, selected), beyond_host, gain::BYTE_READ);
        require(read.gain > cost, Reason::NoGain)?;
        return BoxReader::new(read, &window)?.take_all(split);
    };
    let start = ffi::H5Dget_offset(dset);
    require(start.checked_add(stored_bytes).is_some_and(|end| end >> 63 == 0), Reason::Doubt)?;
    let storage =
        Storage { file, start, dims: read.sides.extent.dims(), size, target: &read.target };
    let threads = crew::threads_for(windows, by_us / gain::BYTE_READ);
    crew::share(threads, split.map(|piece| Ok(piece?)), |buffer, piece| {
        storage.take(&piece, buffer)
    })
}

/// The largest box that is one stretch of the storage, and fits the window.
fn window(dims: &[u64], size: usize) -> Dims {
    let mut room = (WINDOW_BYTES / size) as u64;
    let mut window = Dims::from_slice(dims);
    for size in window.iter_mut().rev() {
        (*size, room) = (room.clamp(1, *size), room / *size);
    }
    window
}

fn spanned_bytes(layout: &Layout, size: u64) -> u64 {
    (layout.bounds().end - layout.bounds().start) * size
}

/// Of reading each run by itself.
fn cost_by_runs(layout: &Layout, size: u64) -> gain::Picoseconds {
    let copying = layout.count().saturating_mul(size).saturating_mul(gain::BYTE_READ);
    gain::plus(copying, layout.runs() - 1, gain::SYSTEM_CALL)
}

struct Storage<'a> {
    file: &'a File,
    start: u64,
    dims: &'a [u64],
    size: u64,
    target: &'a Target<'a>,
}

impl Storage<'_> {
    fn take(&self, piece: &ChunkPiece, buffer: &mut Vec<u8>) -> Result<()> {
        let (layout, size) = (&piece.in_chunk, self.size);
        let window = piece.origin.iter().zip(self.dims).fold(0, |flat, (at, dim)| flat * dim + at);
        let spanned = spanned_bytes(layout, size);
        if spanned * gain::BYTE_READ < cost_by_runs(layout, size) {
            let to = make_way(buffer, spanned as usize)?;
            // SAFETY: the buffer has room for these bytes, which have been read if it succeeds.
            unsafe {
                self.fetch(window + layout.bounds().start, spanned, to)?;
                buffer.set_len(spanned as usize);
            }
            return self.target.take(piece, buffer, layout.bounds().start);
        }
        let (stretch, selected) = (self.target.stretch(piece), (layout.count() * size) as usize);
        let mut to = stretch.map_or_else(|| make_way(buffer, selected), Ok)?;
        layout.each_run(0..layout.count(), |first, count| {
            // SAFETY: either place has room for all of the piece's elements.
            unsafe { self.fetch(window + first, count * size, to)? };
            to = to.wrapping_add((count * size) as usize);
            Result::Ok(())
        })?;
        if stretch.is_some() {
            return Ok(());
        }
        // SAFETY: they have been read.
        unsafe { buffer.set_len(selected) };
        self.target.take_packed(piece, buffer)
    }

    /// Reads `bytes` from element `first` on. `read_exact_at` would need initialised memory.
    ///
    /// # Safety
    /// They are writable at `to`.
    unsafe fn fetch(&self, first: u64, bytes: u64, to: *mut u8) -> std::io::Result<()> {
        let (at, mut done) = (self.start + first * self.size, 0);
        while done < bytes {
            let (to, left) = (to.wrapping_add(done as usize).cast(), (bytes - done) as usize);
            // SAFETY: the caller's promise.
            match unsafe { libc::pread(self.file.as_raw_fd(), to, left, (at + done) as _) } {
                0 => return Err(ErrorKind::UnexpectedEof.into()),
                ..0 if Error::last_os_error().kind() == ErrorKind::Interrupted => {}
                ..0 => return Err(Error::last_os_error()),
                more => done += more as u64,
            }
        }
        Ok(())
    }
}
