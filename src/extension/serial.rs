//! Selected elements to a stream of bytes, and back.

use super::abi::h5slab_plan_options_t;
use super::memory::Memories;
use super::options::read_options;
use super::resolve::{Elements, with_transfer};
use crate::abi::{H5S_BLOCK, herr_t, hid_t, hsize_t, hssize_t, htri_t};
use crate::failure::{Failure, Result};
use crate::host::callbacks::Callbacks;
use crate::host::{Host, enter};
use crate::registry::{Kind, Object, Registry};
use crate::{Library, argument};
use core::ffi::c_void;
use h5slab_engine::kernel::Simd;
use h5slab_engine::layout::Layout;
use h5slab_engine::plan::{Sides, Transfer};
use h5slab_engine::serial::{Decoder, Encoder, Header, SerialError};
use parking_lot::Mutex;
use std::sync::Arc;

/// It has a lock of its own, so that the registry's is not held while the program's callbacks run.
struct Shared(Arc<Mutex<Stream>>);

enum Stream {
    Writing(Encoder),
    Reading(Box<Decoder>, Destination),
    /// Its elements have been delivered.
    Read,
    Failed,
}

struct Destination {
    layout: Layout,
    buffer: *mut u8,
    type_id: hid_t,
    callbacks: Callbacks,
}

// SAFETY: the program lends the buffer to whichever thread uses the stream.
unsafe impl Send for Destination {}

static STREAMS: Registry<Shared> = Registry::new();

impl Object for Shared {
    const KIND: Kind = Kind::Stream;
    type View = ();

    fn view(&mut self) -> Result<()> {
        Ok(())
    }
}

fn keep(stream: Stream) -> Result<hid_t> {
    STREAMS.insert(Shared(Arc::new(Mutex::new(stream))))
}

fn with_stream<R>(id: hid_t, body: impl FnOnce(&mut Stream) -> Result<R>) -> Result<R> {
    let shared = STREAMS.inspect(id, |shared| Ok(shared.0.clone()))?;
    let stream = shared.try_lock();
    body(&mut *stream.ok_or_else(|| Failure::bad_value("another call is using the stream"))?)
}

/// What a call that needs another kind of stream says.
fn refusal(stream: &Stream) -> Failure {
    Failure::bad_value(match stream {
        Stream::Writing(_) => "the stream is open for serializing",
        Stream::Reading(..) | Stream::Read => "the stream is open for deserializing",
        Stream::Failed => "an earlier call on the stream has failed",
    })
}

/// The selected elements of `buf`, which is the source or the destination, and the options' callbacks.
///
/// # Safety
/// The options are as large as they say, and their pointers lead to their arrays.
unsafe fn selected(
    (space, buf, size): (hid_t, *const c_void, usize),
    is_source: bool,
    options: *const h5slab_plan_options_t,
) -> Result<(Layout, Callbacks)> {
    // SAFETY: the same contract.
    let options = unsafe { read_options(options)? };
    let (other, name) = if is_source { (options.dst, "dst") } else { (options.src, "src") };
    if options.op != 0 || !other.dims.is_null() || !other.strides.is_null() {
        return Err(Failure::bad_value(format_args!("this call takes no op or {name} in options")));
    }
    let spaces = if is_source { (space, H5S_BLOCK) } else { (H5S_BLOCK, space) };
    // SAFETY: the same contract.
    let memories = unsafe { Memories::of(&options) };
    let layout =
        with_transfer(spaces, memories, &Elements::Copied(size), |transfer| {
            match transfer.sides() {
                Sides::Gather { src: layout } | Sides::Scatter { dst: layout } => {
                    Ok(layout.clone())
                }
                Sides::Between { .. } => unreachable!("the stream's side is packed"),
            }
        })?;
    if layout.count() > 0 {
        argument::buffer(buf, "buf")?;
    }
    Ok((layout, Callbacks::of(options.dxpl)?))
}

/// Opens a stream of the selected elements of `buf`, with all their strings and sequences, and sets
/// `*size` to its length in bytes unless `size` is null. They are converted from `type_id` to
/// `stream_type`, less the members that `type_id` lacks. The elements must stay as they are until
/// the stream is closed. Of `options`, which may be null, `src` and the exception callback count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_serialize_open(
    space: hid_t,
    buf: *const c_void,
    type_id: hid_t,
    stream_type: hid_t,
    options: *const h5slab_plan_options_t,
    size: *mut hsize_t,
) -> hid_t {
    enter(c"h5slab_serialize_open", -1, || {
        let datatype = |id, name| match Library::datatype(id) {
            Ok(datatype) => Ok(datatype.clone()),
            Err(failure) => Err(failure.about(name)),
        };
        let (src, target) = (datatype(type_id, "type_id")?, datatype(stream_type, "stream_type")?);
        // SAFETY: the caller's promise.
        let (layout, callbacks) = unsafe { selected((space, buf, src.size()), true, options)? };
        // Between equal types the stream reads the program's own strings, and copies none.
        let convert = || Library::conversion(type_id, stream_type, Simd::current());
        let conversion = (src != target).then(convert).transpose()?;
        let hooks = Callbacks { exception: callbacks.exception, ..Callbacks::NONE };
        let hooks = hooks.hooks::<Library>(type_id, stream_type);
        // SAFETY: the caller lends the elements.
        let encoder =
            unsafe { Encoder::new((&layout, buf.cast()), (&src, &target), conversion, &hooks)? };
        let bytes = encoder.size();
        // SAFETY: it is null or has room for one value.
        keep(Stream::Writing(encoder))
            .inspect(|_| unsafe { argument::write_optional(size, [bytes]) })
    })
}

/// Writes the next bytes of a stream from `h5slab_serialize_open`, and returns their number:
/// `max_bytes` unless the stream ends first, and 0 once it has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_serialize_next(
    stream: hid_t,
    bytes: *mut c_void,
    max_bytes: usize,
) -> hssize_t {
    enter(c"h5slab_serialize_next", -1, || {
        with_stream(stream, |stream| {
            let Stream::Writing(encoder) = stream else { return Err(refusal(stream)) };
            if max_bytes == 0 {
                return Err(Failure::bad_value("max_bytes is 0; it must be at least 1"));
            }
            // SAFETY: the caller's buffer has `max_bytes`, and a stream that has failed is gone.
            let written = unsafe { encoder.write(argument::buffer(bytes, "bytes")?, max_bytes) };
            Ok(written.inspect_err(|_| *stream = Stream::Failed)? as hssize_t)
        })
    })
}

/// Opens a stream whose elements are to become the selected ones of `buf`, converted to `type_id`.
/// Their numbers must be equal. The stream's elements and their converted copies may take
/// `max_memory` bytes; a stream that needs more is refused. Of `options`, which may be null, `dst`
/// and `dxpl` count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_deserialize_open(
    space: hid_t,
    buf: *mut c_void,
    type_id: hid_t,
    options: *const h5slab_plan_options_t,
    max_memory: usize,
) -> hid_t {
    enter(c"h5slab_deserialize_open", -1, || {
        let target =
            Library::datatype(type_id).map_err(|failure| failure.about("type_id"))?.clone();
        // SAFETY: the caller's promise.
        let (layout, callbacks) = unsafe { selected((space, buf, target.size()), false, options)? };
        let decoder = Box::new(Decoder::new(layout.count(), target, max_memory));
        let buffer = buf.cast();
        keep(Stream::Reading(decoder, Destination { layout, buffer, type_id, callbacks }))
    })
}

/// Gives the next `size` bytes to a stream from `h5slab_deserialize_open`. Returns 0 while more are
/// due. With its last byte the stream is checked and `buf` is written, all of it or none, and the
/// call returns 1. `*used` becomes the number of bytes that were the stream's. If `used` is null,
/// bytes past its end are an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_deserialize_next(
    stream: hid_t,
    bytes: *const c_void,
    size: usize,
    used: *mut usize,
) -> htri_t {
    enter(c"h5slab_deserialize_next", -1, || {
        with_stream(stream, |stream| {
            // SAFETY: the caller's buffer has `size` bytes.
            let bytes = unsafe { bytes_of(bytes, size)? };
            let check = |taken: usize| match size - taken {
                extra @ 1.. if used.is_null() => {
                    Err(Failure::bad_value(format_args!("{extra} bytes follow the stream's end")))
                }
                _ => Ok(taken),
            };
            let taken = match std::mem::replace(stream, Stream::Failed) {
                Stream::Reading(mut decoder, destination) => {
                    let taken = check(decoder.read(bytes)?)?;
                    // SAFETY: the caller lends the buffer.
                    *stream = match unsafe { destination.receive(&decoder)? } {
                        true => Stream::Read,
                        false => Stream::Reading(decoder, destination),
                    };
                    taken
                }
                other => {
                    *stream = other;
                    if let Stream::Read = stream { check(0)? } else { return Err(refusal(stream)) }
                }
            };
            // SAFETY: it is null or has room for one value.
            unsafe { argument::write_optional(used, [taken]) };
            Ok(matches!(stream, Stream::Read).into())
        })
    })
}

impl Destination {
    /// Returns whether the decoder had its elements.
    ///
    /// # Safety
    /// The selected elements of the buffer are writable.
    unsafe fn receive(&self, decoder: &Decoder) -> Result<bool> {
        let Some((datatype, elements)) = decoder.elements() else { return Ok(false) };
        let simd = Simd::current();
        Library::lend_type_id(decoder.target(), self.type_id, |dst| {
            Library::lend_type_id(datatype, dst, |src| {
                let conversion = Library::conversion(src, dst, simd)?;
                let hooks = self.callbacks.hooks::<Library>(src, dst);
                let sides = Sides::Scatter { dst: &self.layout };
                let scatter = Transfer::new(sides, &conversion, &hooks, simd)?;
                // SAFETY: the decoder has as many elements of that type as are selected.
                unsafe { scatter.scatter_all_or_nothing(elements, self.buffer)? };
                Ok(true)
            })
        })
    }
}

/// # Safety
/// `bytes` has `size` bytes, which stay unchanged for `'a`.
unsafe fn bytes_of<'a>(bytes: *const c_void, size: usize) -> Result<&'a [u8]> {
    // SAFETY: the same contract.
    if size == 0 { Ok(&[]) } else { unsafe { argument::array(bytes.cast(), size, "bytes") } }
}

/// Reads what a stream says of itself from its first `size` bytes, and returns how many of them that
/// takes. If that is more than `size`, nothing is set: call it again with so many. Otherwise it sets
/// each output that is not null: the stream's length in bytes, its number of elements, and their
/// type, which the caller closes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_serial_peek(
    bytes: *const c_void,
    size: usize,
    stream_size: *mut hsize_t,
    count: *mut hsize_t,
    type_id: *mut hid_t,
) -> hssize_t {
    enter(c"h5slab_serial_peek", -1, || {
        // SAFETY: the caller's buffer has `size` bytes, and each output is null or has room.
        unsafe {
            let bytes = bytes_of(bytes, size)?;
            if let Some(header) = Header::read(bytes)? {
                let create = || Library::create_type(&header.datatype);
                argument::write_optional(type_id, (!type_id.is_null()).then(create).transpose()?);
                argument::write_optional(stream_size, [header.size]);
                argument::write_optional(count, [header.count]);
            }
            Ok(Header::length(bytes)? as hssize_t)
        }
    })
}

/// Closes a stream of either kind. If a call on it has failed, or it was being deserialized and has not
/// ended, it is closed all the same and this call fails: a cut stream cannot pass for a whole one.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_serial_close(stream: hid_t) -> herr_t {
    enter(c"h5slab_serial_close", -1, || {
        let outcome = with_stream(stream, |stream| {
            Ok(match stream {
                Stream::Writing(_) | Stream::Read => Ok(0),
                Stream::Failed => Err(refusal(stream)),
                Stream::Reading(decoder, _) => Err(cut_short(decoder.progress())),
            })
        })?;
        STREAMS.release(stream).and(outcome)
    })
}

fn cut_short((used, size): (u64, Option<u64>)) -> Failure {
    let whole = size.map_or("before its header does".into(), |size| format!("of {size}"));
    Failure::bad_value(format_args!("the stream is cut short: it ends after {used} bytes {whole}"))
}

impl From<SerialError> for Failure {
    #[cold]
    fn from(error: SerialError) -> Self {
        match error {
            SerialError::Encoding(error) => Self::from(error).about("the stream's type"),
            SerialError::Type(error) => error.into(),
            SerialError::Plan(error) => error.into(),
            SerialError::OutOfMemory(error) => error.into(),
            _ => Self::bad_value(error),
        }
    }
}
