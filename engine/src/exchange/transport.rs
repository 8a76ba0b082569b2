//! What an exchange needs from the library that carries its messages.

use super::{ExchangeError, Result};
use crate::notation::Notation;

/// Bytes for or from another rank.
#[derive(Clone, Debug)]
pub struct Letter {
    pub peer: usize,
    pub bytes: Vec<u8>,
}

/// The collective calls of planning. They are `async` so that one thread can play many ranks.
///
/// # Safety
/// Each call does what it says. Letters come unchanged from the ranks that they name, which plan the
/// same exchange. Memory from `shared_by` has the size that its rank asked for, lasts as long as the
/// exchange, and is used by nothing else.
pub unsafe trait Team {
    fn rank(&self) -> usize;

    fn ranks(&self) -> usize;

    /// Replaces each value by its least on any rank.
    fn minimum(&self, values: &mut [i64]) -> impl Future<Output = Result<()>>;

    /// Sends at most one letter to each rank, and gives those sent to this one, in any order.
    fn deliver(&self, letters: Vec<Letter>) -> impl Future<Output = Result<Vec<Letter>>>;

    /// Gives each rank `bytes` that the others on its machine can use too, for as long as the link.
    fn share(&self, bytes: usize) -> impl Future<Output = Result<()>>;

    /// After [`Self::share`], the memory of `rank`. It is null unless that rank shares with this one.
    fn shared_by(&self, rank: usize) -> Result<*mut u8>;
}

/// Bytes of a message: runs of `bytes` under two loops, the inner one first. No stride is negative.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Rows {
    pub start: *mut u8,
    pub bytes: usize,
    pub counts: [usize; 2],
    pub strides: [isize; 2],
}

impl Rows {
    pub fn one(start: *mut u8, bytes: usize) -> Self {
        Self { start, bytes, counts: [1; 2], strides: [0; 2] }
    }

    pub fn is_one(&self) -> bool {
        self.counts == [1; 2]
    }
}

/// The messages of a run. Those from one rank to another arrive in the order in which they were
/// started. Each uses a slot below [`SLOTS`](super::SLOTS) until a test finds it complete.
///
/// # Safety
/// A message is delivered unchanged, within the room that it was given, to the same exchange on
/// `peer`. Once `test` has found it complete, its bytes are not used again.
pub unsafe trait Link {
    /// Whether it is faster with these bytes of a message where they lie, than packed.
    fn prefers_rows(&self, rows: &Rows, message_bytes: usize) -> bool;

    /// # Safety
    /// The bytes stay readable and unchanged until the message is complete.
    unsafe fn send(&mut self, slot: usize, peer: usize, from: &[Rows]) -> Result<()>;

    /// # Safety
    /// The bytes stay writable and unused until the message is complete.
    unsafe fn receive(&mut self, slot: usize, peer: usize, to: &[Rows]) -> Result<()>;

    /// `None` if the message is not complete. For one that was received, its length.
    fn test(&mut self, slot: usize) -> Result<Option<usize>>;

    /// Lets the program's other messages move while a run waits for something that is not one.
    fn progress(&mut self) -> Result<()>;
}

/// The 8-byte words of an error that all ranks get.
const MESSAGE_WORDS: usize = 64;

/// Passes on `outcome` if it is a success on all ranks. If not, all get the lowest rank's error.
pub(super) async fn agree<T>(team: &impl Team, outcome: Result<T>) -> Result<T> {
    let rank = team.rank() as i64;
    let mut first = [if outcome.is_ok() { i64::MAX } else { rank }];
    team.minimum(&mut first).await?;
    if first == [i64::MAX] {
        return outcome;
    }
    let notations = [Notation::C, Notation::Fortran];
    let mut words = vec![i64::MAX; notations.len() * MESSAGE_WORDS];
    if let Err(error) = outcome
        && first == [rank]
    {
        for (notation, words) in notations.into_iter().zip(words.chunks_mut(MESSAGE_WORDS)) {
            let mut text = error.as_found_by(team.rank(), notation).into_bytes();
            text.resize(8 * MESSAGE_WORDS, 0);
            words
                .iter_mut()
                .zip(text.as_chunks().0)
                .for_each(|(to, &word)| *to = i64::from_le_bytes(word));
        }
    }
    team.minimum(&mut words).await?;
    let own = &words[Notation::current() as usize * MESSAGE_WORDS..][..MESSAGE_WORDS];
    let text: Vec<u8> =
        own.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    Err(ExchangeError::Agreed(String::from_utf8_lossy(&text).into_owned()))
}
