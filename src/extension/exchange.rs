//! Exchanges of parts of global arrays among ranks, over a transport that the caller supplies.

use super::abi::{h5slab_memory_t, h5slab_part_t, h5slab_transport_t};
use super::memory::Memory;
use super::transport::{Planning, Transport};
use crate::abi::{H5S_ALL, H5S_BLOCK, herr_t, hid_t, htri_t};
use crate::failure::{Cause, Failure, Result};
use crate::host::{Host, enter};
use crate::registry::{Kind, Object, Registry};
use crate::{Library, argument};
use core::ffi::c_void;
use h5slab_engine::control::{MPI_SHARED_MEMORY, MPI_STAGING_BYTES};
use h5slab_engine::exchange::{self, Exchange, ExchangeError, Part, Placer, Settings, Side};
use h5slab_engine::layout::Layout;
use h5slab_engine::memory::{filled, vec_for};
use h5slab_engine::space::Dataspace;
use parking_lot::Mutex;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

struct Shared {
    /// It has a lock of its own, so that the registry's is not held while a call waits.
    running: Arc<Mutex<(Exchange, Transport)>>,
    tags: Vec<i64>,
}

static EXCHANGES: Registry<Shared> = Registry::new();

impl Object for Shared {
    const KIND: Kind = Kind::Exchange;
    type View = ();

    fn view(&mut self) -> Result<()> {
        Ok(())
    }
}

fn with_exchange<R>(
    id: hid_t,
    body: impl FnOnce(&mut Exchange, &mut Transport) -> std::result::Result<R, ExchangeError>,
) -> Result<R> {
    let running = EXCHANGES.inspect(id, |shared| Ok(shared.running.clone()))?;
    let Some(mut guard) = running.try_lock() else {
        return Err(Failure::bad_value("another call is using the exchange"));
    };
    let (exchange, transport) = &mut *guard;
    Ok(body(exchange, transport)?)
}

pub(super) fn with_tags<R>(id: hid_t, body: impl FnOnce(&mut [i64]) -> Result<R>) -> Result<R> {
    EXCHANGES.inspect(id, |shared| body(&mut shared.tags))
}

/// What `h5slab_mpi_exchange_create` does, over any transport. All of its ranks make this call.
/// Unless `transport` itself is refused, it is closed with the exchange, or at once on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_exchange_create(
    transport: *const h5slab_transport_t,
    have_count: usize,
    have: *const h5slab_part_t,
    want_count: usize,
    want: *const h5slab_part_t,
) -> hid_t {
    enter(c"h5slab_exchange_create", -1, || {
        // SAFETY: the caller's table is as the header says, and its lists are as long as it says.
        let (transport, have, want) = unsafe {
            let transport = Transport::new(transport)?;
            (transport, parts(Side::Have, have_count, have), parts(Side::Want, want_count, want))
        };
        // Nothing may fail on one rank alone after the ranks have agreed, so the id comes first.
        let (vacancy, (team, readiness)) = (EXCHANGES.reserve(), Planning::new(&transport));
        let mut tags = Vec::new();
        let parts = have.and_then(|have| {
            let parts = [have, want?];
            tags = filled(0, have_count + want_count)?;
            Ok(parts)
        });
        let parts = parts.map_err(|failure| as_argument(&failure));
        let parts = vacancy.as_ref().map_err(as_argument).and(readiness).and(parts);
        // No message may exceed `INT_MAX` bytes, and none exceeds half of this.
        let staging_bytes = MPI_STAGING_BYTES.get().min(u32::MAX.into()) as usize;
        let settings = Settings { staging_bytes, shares_memory: MPI_SHARED_MEMORY.get() == 1 };
        let planned = pin!(exchange::plan(&team, parts, settings))
            .poll(&mut Context::from_waker(Waker::noop()));
        let Poll::Ready(exchange) = planned else { unreachable!("the transport's calls block") };
        let shared = Shared { running: Arc::new(Mutex::new((exchange?, transport))), tags };
        Ok(vacancy?.fill(shared))
    })
}

/// # Safety
/// `list` is null or has `count` parts.
unsafe fn parts(side: Side, count: usize, list: *const h5slab_part_t) -> Result<Vec<Part>> {
    let mut parts = vec_for(count)?;
    if count > 0 {
        // SAFETY: the same contract.
        let list = unsafe { argument::array(list, count, &side.to_string())? };
        for (index, given) in list.iter().enumerate() {
            parts.push(part(given).map_err(|failure| failure.about(&format!("{side}[{index}]")))?);
        }
    }
    Ok(parts)
}

fn part(given: &h5slab_part_t) -> Result<Part> {
    let global = Library::selection(given.space).map_err(|failure| failure.about("space"))?;
    let memory = match given.mem_space {
        H5S_ALL => global.clone(),
        H5S_BLOCK => Dataspace::simple(&[global.count()])?.snapshot()?.clone(),
        space => Library::selection(space).map_err(|failure| failure.about("mem_space"))?,
    };
    let datatype = Library::datatype(given.type_).map_err(|failure| failure.about("type"))?;
    Ok(Part { array: given.array as usize, global, memory, datatype: datatype.clone() })
}

/// Runs an exchange, as every one of its ranks must. Each list has one buffer for each part, in the
/// parts' order; that of an empty part may be null. Parts may share a buffer, as a halo does, but
/// the run must not write an element that it reads. If this rank's buffers are refused, the ranks
/// that it sends to fail too, and none waits for ever.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_exchange_run(
    exchange: hid_t,
    have_bufs: *const *const c_void,
    want_bufs: *const *mut c_void,
) -> herr_t {
    enter(c"h5slab_exchange_run", -1, || {
        with_exchange(exchange, |exchange, transport| {
            // SAFETY: the caller's lists and buffers are those of the parts.
            unsafe { start(exchange, transport, have_bufs, want_bufs, [std::ptr::null(); 2])? };
            exchange.wait(transport).map(|()| 0)
        })
    })
}

/// Starts what `h5slab_exchange_run` does. The lists are read at once, and the buffers are in use
/// until `h5slab_exchange_test` or `h5slab_exchange_wait` ends the run; it is they that report a
/// refused buffer. `have_memory` and `want_memory` are each null, or say for each part how its
/// array lies in this run, as for `h5slab_plan_place`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_exchange_start(
    exchange: hid_t,
    have_bufs: *const *const c_void,
    want_bufs: *const *mut c_void,
    have_memory: *const h5slab_memory_t,
    want_memory: *const h5slab_memory_t,
) -> herr_t {
    enter(c"h5slab_exchange_start", -1, || {
        // SAFETY: the caller's lists and buffers are those of the parts.
        with_exchange(exchange, |exchange, transport| unsafe {
            start(exchange, transport, have_bufs, want_bufs, [have_memory, want_memory]).map(|()| 0)
        })
    })
}

/// # Safety
/// Each list is null or has an item for each part, and the buffers hold the parts until the run ends.
unsafe fn start(
    exchange: &mut Exchange,
    transport: &mut Transport,
    have_bufs: *const *const c_void,
    want_bufs: *const *mut c_void,
    memories: [*const h5slab_memory_t; 2],
) -> std::result::Result<(), ExchangeError> {
    let (counts, lists) = (exchange.counts(), [have_bufs.cast::<*mut u8>(), want_bufs.cast()]);
    // SAFETY: the same contract.
    let buffers = [0, 1].map(|at| unsafe { argument::optional_array(lists[at], counts[at]) });
    let place = |side: Side, part: usize, layout: &Layout, size: usize| {
        let list = memories[side as usize];
        if list.is_null() {
            return Ok(None);
        }
        // SAFETY: the list has an item for each part, whose pointers lead to their arrays.
        let memory = unsafe { Memory::new(&*list.add(part), "memory") };
        memory
            .place(Some(layout), layout.count(), size, side == Side::Want)
            .map_err(|failure| as_argument(&failure))
    };
    let placer = memories.iter().any(|list| !list.is_null()).then_some(&place as Placer);
    // SAFETY: the same contract, and an exchange keeps its transport.
    unsafe { exchange.start(transport, buffers.map(Option::unwrap_or_default), placer) }
}

/// Moves what it can without waiting. Returns 1 if the run has ended or none is under way, 0 if it
/// goes on, and a negative value if it has ended in failure.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_exchange_test(exchange: hid_t) -> htri_t {
    enter(c"h5slab_exchange_test", -1, || with_exchange(exchange, Exchange::test).map(htri_t::from))
}

/// Ends the run that is under way, if there is one. An exchange moves only within its own calls, so
/// ranks that have started several must wait for them in the same order, or else test them in turn.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_exchange_wait(exchange: hid_t) -> herr_t {
    enter(c"h5slab_exchange_wait", -1, || with_exchange(exchange, Exchange::wait).map(|()| 0))
}

/// Tells how many parts this rank has and wants. Either output may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_exchange_get_counts(
    exchange: hid_t,
    have_count: *mut usize,
    want_count: *mut usize,
) -> herr_t {
    enter(c"h5slab_exchange_get_counts", -1, || {
        let [have, want] = with_exchange(exchange, |exchange, _| Ok(exchange.counts()))?;
        // SAFETY: each is null or has room for a count.
        unsafe {
            argument::write_optional(have_count, [have]);
            argument::write_optional(want_count, [want]);
        }
        Ok(0)
    })
}

/// Closes an exchange, as all of its ranks must, in one order. It is refused while a run is under way.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_exchange_close(exchange: hid_t) -> herr_t {
    enter(c"h5slab_exchange_close", -1, || {
        if with_exchange(exchange, |exchange, _| Ok(exchange.is_under_way()))? {
            return Err(ExchangeError::UnderWay.into());
        }
        EXCHANGES.release(exchange).map(|_| 0)
    })
}

fn as_argument(failure: &Failure) -> ExchangeError {
    ExchangeError::Argument(failure.message().to_owned())
}

impl From<ExchangeError> for Failure {
    #[cold]
    fn from(error: ExchangeError) -> Self {
        match error {
            ExchangeError::OutOfMemory(error) => error.into(),
            ExchangeError::Transport(_) => Self::new(Cause::Callback, error),
            _ => Self::bad_value(error),
        }
    }
}
