//! Operations that combine elements, and the reduction of a selection to one value.

use super::abi::*;
use super::memory::Memories;
use super::options::read_options;
use super::resolve::{Elements, with_transfer};
use crate::abi::{H5S_BLOCK, herr_t, hid_t};
use crate::failure::{Cause, Failure, Result};
use crate::host::callbacks;
use crate::host::{Host, enter};
use crate::{Library, argument};
use core::ffi::{c_int, c_void};
use h5slab_engine::combine::{CombineError, Combiner, Locator, Operation};
use h5slab_engine::convert::Conversion;
use h5slab_engine::kernel::Simd;

/// Combines the selected elements of `buf`, each converted to `result_type`, into one `*result`
/// with `op`, an `H5SLAB_OP_` value. The old value of `*result` takes no part. An empty selection
/// gives the operation's identity, such as 0 for a sum. For `H5SLAB_OP_MINLOC` and
/// `H5SLAB_OP_MAXLOC` the elements may be plain numbers, whose locations are then their positions in
/// the selection, from 0. `options` may be null; its `dst` and `op` must be unset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_reduce(
    space: hid_t,
    buf: *const c_void,
    type_id: hid_t,
    result: *mut c_void,
    result_type: hid_t,
    op: c_int,
    options: *const h5slab_plan_options_t,
) -> herr_t {
    // SAFETY: the caller's struct is as large as it says, and the buffers are as it describes.
    enter(c"h5slab_reduce", -1, || unsafe {
        let options = read_options(options)?;
        let h5slab_memory_t { dims, strides, element_size, .. } = options.dst;
        if options.op != 0 || !dims.is_null() || !strides.is_null() || element_size != 0 {
            return Err(Failure::bad_value("options sets op or dst, which have no meaning here"));
        }
        let result = argument::buffer(result, "result")?;
        let locator = locator(op, type_id, result_type)?;
        let elements = match &locator {
            Some(locator) => {
                let src = Library::datatype(type_id)?;
                let conversion = Conversion::new(&src, locator.value_type(), Simd::current())?;
                Elements::Converted(
                    conversion,
                    callbacks::hooks(options.dxpl, type_id, result_type)?,
                )
            }
            None => {
                let options = h5slab_plan_options_t { op: op.into(), ..options };
                Elements::with_options(type_id, result_type, &options)?
            }
        };
        with_transfer((space, H5S_BLOCK), Memories::of(&options), &elements, |transfer| {
            if transfer.count() > 0 {
                argument::buffer(buf, "buf")?;
            }
            match &locator {
                Some(locator) => transfer.locate(locator, buf.cast(), result)?,
                None => transfer.reduce(buf.cast(), result)?,
            }
            Ok(0)
        })
    })
}

/// What numbers the elements, if `op` needs pairs and they are plain numbers.
fn locator(op: c_int, type_id: hid_t, result_type: hid_t) -> Result<Option<Locator>> {
    if !matches!(op, H5SLAB_OP_MINLOC | H5SLAB_OP_MAXLOC) {
        return Ok(None);
    }
    let src = Library::datatype(type_id).map_err(|failure| failure.about("type_id"))?;
    let dst = Library::datatype(result_type).map_err(|failure| failure.about("result_type"))?;
    Ok(Locator::new(operation(op.into())?, &src, &dst, Simd::current())?)
}

/// For any `op` but `H5SLAB_OP_REPLACE`.
pub(super) fn operation(op: i64) -> Result<Operation> {
    Ok(match c_int::try_from(op) {
        Ok(H5SLAB_OP_SUM) => Operation::Sum,
        Ok(H5SLAB_OP_PROD) => Operation::Product,
        Ok(H5SLAB_OP_MIN) => Operation::Min,
        Ok(H5SLAB_OP_MAX) => Operation::Max,
        Ok(H5SLAB_OP_LAND) => Operation::LogicalAnd,
        Ok(H5SLAB_OP_LOR) => Operation::LogicalOr,
        Ok(H5SLAB_OP_LXOR) => Operation::LogicalXor,
        Ok(H5SLAB_OP_BAND) => Operation::BitAnd,
        Ok(H5SLAB_OP_BOR) => Operation::BitOr,
        Ok(H5SLAB_OP_BXOR) => Operation::BitXor,
        Ok(H5SLAB_OP_MINLOC) => Operation::MinLoc,
        Ok(H5SLAB_OP_MAXLOC) => Operation::MaxLoc,
        _ => {
            return Err(Failure::bad_value(format_args!(
                "op is {op}; it must be one of the H5SLAB_OP_ values"
            )));
        }
    })
}

/// What `op` does to elements of `dst_type` that were `src_type`.
#[inline(never)]
pub(super) fn combiner(op: i64, src_type: hid_t, dst_type: hid_t) -> Result<Combiner> {
    let operation = operation(op)?;
    let src = Library::datatype(src_type).map_err(|failure| failure.about("src_type"))?;
    let dst = Library::datatype(dst_type).map_err(|failure| failure.about("dst_type"))?;
    Ok(Combiner::new(operation, &src, &dst, Simd::current())?)
}

impl From<CombineError> for Failure {
    fn from(error: CombineError) -> Self {
        match error {
            CombineError::OutOfMemory(error) => error.into(),
            _ => Self::new(Cause::BadValue, error),
        }
    }
}
