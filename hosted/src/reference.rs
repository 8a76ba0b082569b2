//! Copies of the host's references. An `H5R_ref_t` owns memory and a count on its file, which the
//! host's own conversion in memory would leave to source and copy alike.

use super::error::quietly;
use super::ffi::{self, H5R_ref_t};
use h5slab_engine::convert::{ConvertError, Foreign, Hooks, Stopped};

/// What the host reads from a dataset where no reference was written.
const NULL: H5R_ref_t = [0; _];
/// HDF5 1.12.0 releases the file id that it finds in the place of a copy, unless that is -1.
const BLANK: H5R_ref_t = [0, 0, 0, 0, u64::MAX, 0, 0, 0];

#[derive(Debug)]
pub struct OwnedCopies;

// SAFETY: it writes whole references, one after the other, and each only once it is made.
unsafe impl Foreign for OwnedCopies {
    fn sizes(&self) -> (usize, usize) {
        (size_of::<H5R_ref_t>(), size_of::<H5R_ref_t>())
    }

    fn keeps_destination(&self) -> bool {
        false
    }

    unsafe fn run(
        &self,
        src: *const u8,
        dst: *mut u8,
        count: usize,
        _: &Hooks,
    ) -> Result<(), Stopped> {
        let (src, dst) = (src.cast::<H5R_ref_t>(), dst.cast::<H5R_ref_t>());
        quietly(|| {
            for done in 0..count {
                // SAFETY: both elements are among the caller's, and the host gets aligned ones.
                unsafe {
                    let (original, mut copy) = (src.add(done).read_unaligned(), BLANK);
                    if original == NULL {
                        copy = NULL;
                    } else if ffi::H5Rcopy(&original, &mut copy) < 0 {
                        return Err(Stopped { done, error: ConvertError::Foreign });
                    }
                    dst.add(done).write_unaligned(copy);
                }
            }
            Ok(())
        })
    }

    unsafe fn discard(&self, dst: *mut u8, count: usize, _: &Hooks) {
        for at in 0..count {
            // SAFETY: the element is among the caller's, and is null or a copy that `run` has made.
            unsafe {
                let element = dst.cast::<H5R_ref_t>().add(at);
                let mut reference = element.read_unaligned();
                if reference != NULL {
                    ffi::H5Rdestroy(&mut reference);
                    element.write_unaligned(NULL);
                }
            }
        }
    }
}
