//! Has the host read whole boxes as they are stored, which it does well. It sees to what h5slab
//! cannot: other filters and drivers, fill values, and changes that are still in its caches.

use super::super::stop::{Result, check_transfer};
use super::Read;
use crate::host::Host;
use crate::hosted::id::Owned;
use crate::hosted::{Hosted, ffi, space};
use h5slab_engine::layout::ChunkSplit;
use h5slab_engine::memory::TryGrow;
use h5slab_engine::space::{Axes, Axis};

pub struct BoxReader<'a> {
    read: &'a Read<'a>,
    dims: &'a [u64],
    stored_type: Owned,
    in_file: Owned,
    in_box: Owned,
}

impl<'a> BoxReader<'a> {
    pub fn new(read: &'a Read, dims: &'a [u64]) -> Result<Self> {
        let dset = read.call.dset;
        Ok(Self {
            read,
            dims,
            stored_type: Owned::new(ffi::H5Dget_type(dset), "H5Dget_type")?,
            in_file: Owned::new(ffi::H5Dget_space(dset), "H5Dget_space")?,
            in_box: Owned(Hosted::create_space(dims)?),
        })
    }

    /// Makes `bytes` the box at `origin`. What lies outside the extent is left as it was.
    pub fn fetch(&self, origin: &[u64], bytes: &mut Vec<u8>) -> Result<()> {
        let length = self.dims.iter().product::<u64>() as usize * self.read.stored.size();
        bytes.make_room(length.saturating_sub(bytes.len()))?;
        bytes.resize(length, 0);
        let sizes = self.read.sides.extent.dims().iter().zip(self.dims).zip(origin);
        let mut axes: Axes =
            sizes.map(|((&all, &size), &at)| Axis::interval(at, size.min(all - at))).collect();
        space::select(self.in_file.0, &axes)?;
        axes.iter_mut().for_each(|axis| axis.start = 0);
        space::select(self.in_box.0, &axes)?;
        let (call, buffer) = (self.read.call, bytes.as_mut_ptr().cast());
        let (stored, memory, file) = (self.stored_type.0, self.in_box.0, self.in_file.0);
        // SAFETY: the buffer holds the box.
        let status = unsafe { ffi::H5Dread(call.dset, stored, memory, file, call.dxpl, buffer) };
        check_transfer(status)
    }

    /// Does the whole read in this way.
    pub fn take_all(&self, split: ChunkSplit) -> Result<()> {
        let mut bytes = Vec::new();
        for piece in split {
            let piece = piece?;
            self.fetch(&piece.origin, &mut bytes)?;
            self.read.target.take(&piece, &bytes, 0)?;
        }
        Ok(())
    }
}
