//! Any number of ranks that plan on one thread. `benches/planning.rs` uses this too.

use h5slab_engine::exchange::{Exchange, ExchangeError, Letter, Order, Settings, Team, plan};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

type Result<T> = std::result::Result<T, ExchangeError>;

const RANKS_IN_A_MACHINE: usize = 3;

/// What the ranks put into the collective call that they are in, and what the last one gave.
#[derive(Default)]
struct Hub {
    /// Each rank owns its own, until its call returns.
    values: Vec<Vec<i64>>,
    outboxes: Vec<Vec<Letter>>,
    least: Vec<i64>,
    inboxes: Vec<Vec<Letter>>,
    /// Never freed, because the exchanges outlive the hub.
    shared: BTreeMap<usize, *mut u8>,
}

impl Hub {
    fn complete_call(&mut self) {
        self.least.clone_from(&self.values[0]);
        for values in &self.values {
            assert_eq!(values.len(), self.least.len(), "the ranks are in different calls");
            self.least
                .iter_mut()
                .zip(values)
                .for_each(|(least, &value)| *least = value.min(*least));
        }
        self.inboxes.iter_mut().for_each(|inbox| *inbox = Vec::new());
        for (peer, outbox) in self.outboxes.iter().enumerate().rev() {
            for letter in outbox {
                self.inboxes[letter.peer].push(Letter { peer, bytes: letter.bytes.clone() });
            }
        }
    }
}

struct Rank<'a> {
    rank: usize,
    hub: &'a RefCell<Hub>,
}

async fn let_the_others_run() {
    let mut has_waited = false;
    let wait = |_: &mut Context| match std::mem::replace(&mut has_waited, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    };
    std::future::poll_fn(wait).await
}

// SAFETY: letters are passed on as they are, and shared memory outlives the exchanges.
unsafe impl Team for Rank<'_> {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.hub.borrow().values.len()
    }

    async fn minimum(&self, values: &mut [i64]) -> Result<()> {
        self.hub.borrow_mut().values[self.rank] = values.to_vec();
        let_the_others_run().await;
        let mut hub = self.hub.borrow_mut();
        hub.values[self.rank] = Vec::new();
        values.copy_from_slice(&hub.least);
        Ok(())
    }

    async fn deliver(&self, letters: Vec<Letter>) -> Result<Vec<Letter>> {
        self.hub.borrow_mut().outboxes[self.rank] = letters;
        let_the_others_run().await;
        let mut hub = self.hub.borrow_mut();
        let inbox = hub.inboxes[self.rank].clone();
        hub.outboxes[self.rank] = Vec::new();
        Ok(inbox)
    }

    async fn share(&self, bytes: usize) -> Result<()> {
        self.hub.borrow_mut().shared.insert(self.rank, vec![0; bytes].leak().as_mut_ptr());
        let_the_others_run().await;
        Ok(())
    }

    fn shared_by(&self, rank: usize) -> Result<*mut u8> {
        let is_near = rank / RANKS_IN_A_MACHINE == self.rank / RANKS_IN_A_MACHINE;
        Ok(if is_near { self.hub.borrow().shared[&rank] } else { std::ptr::null_mut() })
    }
}

/// Plans on every rank, with the order and the settings that `given` has for it. All that a
/// rank computes, allocates and frees, it does within the steps that `watch` is given to call.
pub fn plan_all(
    ranks: usize,
    given: impl Fn(usize) -> (Order, Settings),
    mut watch: impl FnMut(usize, &mut dyn FnMut()),
) -> Vec<Result<Exchange>> {
    let (values, outboxes) = (vec![Vec::new(); ranks], vec![Vec::new(); ranks]);
    let hub = &RefCell::new(Hub { values, inboxes: outboxes.clone(), outboxes, ..Hub::default() });
    let given = &given;
    let planner = |rank| async move {
        let (order, settings) = given(rank);
        plan(&Rank { rank, hub }, Ok(order), settings).await
    };
    let mut planners: Vec<Option<Pin<Box<_>>>> = (0..ranks).map(|_| None).collect();
    let mut outcomes = Vec::with_capacity(ranks);
    while outcomes.is_empty() {
        for (rank, slot) in planners.iter_mut().enumerate() {
            watch(rank, &mut || {
                let planner = slot.get_or_insert_with(|| Box::pin(planner(rank)));
                let step = planner.as_mut().poll(&mut Context::from_waker(Waker::noop()));
                if let Poll::Ready(outcome) = step {
                    outcomes.push(outcome);
                }
            });
        }
        hub.borrow_mut().complete_call();
    }
    assert_eq!(outcomes.len(), ranks, "some ranks are left in a collective call");
    outcomes
}
