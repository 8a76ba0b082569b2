//! The buffers of one job: noise between pages that fault, and a copy that the model changes.

use super::c::c_void;
use super::guarded::Guarded;
use super::job::{Job, Side};
use super::sower::Sower;
use super::{Dice, Noise, heap};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::slice;

const MOST_BYTES: usize = 1 << 20;
/// Of all the variable-length data of a job.
const MOST_WEIGHT: usize = 4000;
const MARGIN: usize = 128;

thread_local! {
    static ARENAS: RefCell<[Guarded; 3]> =
        RefCell::new([(); _].map(|()| Guarded::new(MOST_BYTES + 3 * MARGIN)));
}

/// Part of an arena. Each arena holds one block at a time.
pub struct Block {
    start: *mut u8,
    /// The index of the byte with offset 0, which may lie outside.
    origin: isize,
    expected: Vec<u8>,
}

impl Block {
    /// Holds `span` right beside a page that faults, or else at any alignment.
    pub fn new(arena: usize, span: &Range<isize>, dice: &mut Dice) -> Self {
        let slack = if dice.one_in(2) { dice.below(MARGIN) } else { 0 };
        let (length, is_high) = (slack + span.len() + MARGIN, dice.one_in(2));
        let mut expected = vec![0; length];
        Noise(dice.noise().0 << 2 | arena as u64).fill(&mut expected);
        let start = ARENAS.with_borrow_mut(|arenas| {
            let bytes = if is_high { arenas[arena].high() } else { arenas[arena].low() };
            let first = if is_high { bytes.len() - length } else { 0 };
            bytes[first..first + length].copy_from_slice(&expected);
            bytes[first..].as_mut_ptr()
        });
        Self { start, origin: if is_high { MARGIN } else { slack } as isize - span.start, expected }
    }

    pub fn address(&self, offset: isize) -> *mut c_void {
        self.start.wrapping_offset(self.origin + offset).cast()
    }

    fn actual(&mut self) -> &mut [u8] {
        // SAFETY: these bytes of the arena are this block's alone, and no call is under way.
        unsafe { slice::from_raw_parts_mut(self.start, self.expected.len()) }
    }

    fn index(&self, offset: isize) -> usize {
        (self.origin + offset) as usize
    }

    /// Changes the block and what is expected of it.
    pub fn write(&mut self, offset: isize, bytes: &[u8]) {
        let range = self.index(offset)..self.index(offset) + bytes.len();
        self.actual()[range.clone()].copy_from_slice(bytes);
        self.expected[range].copy_from_slice(bytes);
    }

    /// Takes whatever a call has left in `span` as expected, and returns it.
    pub fn accept(&mut self, span: Range<isize>) -> Vec<u8> {
        let range = self.index(span.start)..self.index(span.end);
        let bytes = self.actual()[range].to_vec();
        self.write(span.start, &bytes);
        bytes
    }

    #[track_caller]
    pub fn check(&mut self) {
        let actual = self.actual().to_vec();
        if actual != self.expected {
            let at = actual.iter().zip(&self.expected).position(|(a, b)| a != b).unwrap();
            let near = at..actual.len().min(at + 16);
            let (offset, right) = (at as isize - self.origin, &self.expected[near.clone()]);
            panic!("from byte {offset} on, the buffer holds {:x?}, not {right:x?}", &actual[near]);
        }
    }
}

pub struct Trial<'a> {
    job: Option<&'a Job>,
    /// `None` if the source lies in the destination's block.
    src: Option<Block>,
    /// Of the source's buffer within its block.
    shift: isize,
    /// The source's block before the call, and the index of offset 0 in it.
    before: (Vec<u8>, isize),
    pub dst: Block,
    /// Owns what the source points to.
    sower: Sower,
}

impl<'a> Trial<'a> {
    /// For a job, or for a call that must fail. `None` if the job is too large.
    pub fn new(job: Option<&'a Job>, is_one_array: bool, dice: &mut Dice) -> Option<Self> {
        let span = |side: fn(&Job) -> &Side| job.map_or(0..64, |job| side(job).span.clone());
        let (from, to) = (span(|job| &job.src), span(|job| &job.dst));
        let shift =
            if is_one_array { dice.pick(&[0, 0, 1, -8, 24, to.end - from.start]) } else { 0 };
        let both = to.start.min(from.start + shift)..to.end.max(from.end + shift);
        let weight = job.map_or(0, |job| job.count() * job.elements.weight());
        if both.len() > MOST_BYTES || weight > MOST_WEIGHT {
            return None;
        }
        trace!("one array: {is_one_array}, shift {shift}");
        let mut dst = Block::new(0, if is_one_array { &both } else { &to }, dice);
        let mut src = (!is_one_array).then(|| Block::new(1, &from, dice));
        let (block, mut sower) = (src.as_mut().unwrap_or(&mut dst), Sower::new(dice.noise()));
        if let Some(Job { src, elements, .. }) = job {
            for offset in &src.offsets {
                let first = block.index(shift + offset);
                sower.sow(elements, &mut block.expected[first..]);
            }
        }
        block.write(-block.origin, &block.expected.clone());
        let before = (block.expected.clone(), block.origin + shift);
        Some(Self { job, src, shift, before, dst, sower })
    }

    pub fn src(&self) -> *mut c_void {
        self.src.as_ref().unwrap_or(&self.dst).address(self.shift)
    }

    pub fn dst(&self) -> *mut c_void {
        self.dst.address(0)
    }

    /// Checks that the elements `moved` have been moved, and that no other byte has changed. Then
    /// has their variable-length data freed, and checks that no other is left.
    #[track_caller]
    pub fn check(&mut self, moved: Range<usize>) {
        let mut owners = vec![];
        if let Some(Job { src, dst, elements }) = self.job {
            let actual = self.dst.actual().to_vec();
            let source = |k: usize| &self.before.0[(self.before.1 + src.offsets[k]) as usize..];
            let mut last = Vec::from_iter(moved.map(|k| (self.dst.index(dst.offsets[k]), k)));
            for &(to, k) in &last {
                elements.apply(source(k), &mut self.dst.expected[to..]);
            }
            if elements.allocates() {
                // A point that is selected again keeps only its last copy.
                last = Vec::from_iter(BTreeMap::from_iter(last));
                owners.extend(last.iter().map(|&(to, _)| elements.pointers(&actual[to..])));
            }
            for (to, k) in last {
                elements.settle(
                    elements.dxpl,
                    source(k),
                    &mut self.dst.expected[to..],
                    &actual[to..],
                );
            }
        }
        self.dst.check();
        self.src.iter_mut().for_each(Block::check);
        if let Some(Job { elements, .. }) = self.job.filter(|_| !owners.is_empty()) {
            heap::reclaim(&elements.dst, elements.dxpl, &owners);
        }
        heap::check_all_freed();
        self.sower.check_unchanged();
    }

    #[track_caller]
    pub fn check_whole(&mut self) {
        self.check(0..self.job.map_or(0, Job::count));
    }
}
