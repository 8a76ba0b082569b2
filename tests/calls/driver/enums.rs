//! Enums, and the values that conversions to them give.

use super::Dice;
use super::c::*;
use super::numbers::NUMBERS;
use super::succeeds;
use std::collections::BTreeMap;

const NAMES: usize = 6;
/// Few, so that enums share them. Each wraps to the base.
const VALUES: [i128; 12] = [0, 1, 2, 3, -1, -2, 127, 128, 255, 256, 65535, (1 << 32) + 1];
/// What a value becomes if it has no label: all bits set.
const UNLABELLED: i128 = -1;

#[derive(Clone, Debug, PartialEq)]
pub struct Enum {
    /// An index into [`NUMBERS`].
    pub base: usize,
    /// The values by their one-letter names.
    pub labels: BTreeMap<u8, i128>,
}

fn random_base(dice: &mut Dice) -> usize {
    dice.pick(&Vec::from_iter((0..NUMBERS.len()).filter(|&kind| NUMBERS[kind].is_integer())))
}

impl Enum {
    pub fn random(dice: &mut Dice) -> Self {
        Self { base: random_base(dice), labels: BTreeMap::new() }.grown(dice)
    }

    /// One with more labels, or with most of these names for other values.
    pub fn relative(&self, dice: &mut Dice) -> Self {
        if dice.one_in(4) {
            return self.clone().grown(dice);
        }
        let base = if dice.one_in(3) { self.base } else { random_base(dice) };
        let mut other = Self { base, labels: BTreeMap::new() };
        for (&name, &value) in &self.labels {
            let value = if dice.one_in(2) { value } else { dice.pick(&VALUES) };
            other = other.with_label(name, value).unwrap_or(other);
        }
        other
    }

    fn grown(mut self, dice: &mut Dice) -> Self {
        for _ in 0..dice.within(1, NAMES as u64) {
            let (name, value) = random_label(dice);
            self = self.with_label(name, value).unwrap_or(self);
        }
        self
    }

    /// `None` if the name or the value is taken.
    pub fn with_label(&self, name: u8, value: i128) -> Option<Self> {
        let base = &NUMBERS[self.base];
        let (mut grown, value) = (self.clone(), base.read(&base.bytes(value)));
        (self.name_of(value).is_none() && grown.labels.insert(name, value).is_none())
            .then_some(grown)
    }

    fn name_of(&self, value: i128) -> Option<u8> {
        self.labels.iter().find(|label| *label.1 == value).map(|label| *label.0)
    }

    pub fn shares_a_name(&self, other: &Self) -> bool {
        self.labels.keys().any(|name| other.labels.contains_key(name))
    }

    /// What an integer becomes.
    pub fn by_value(&self, value: i128) -> i128 {
        self.name_of(value).map_or(UNLABELLED, |_| value)
    }

    /// What a value of `src` becomes. As in HDF5, an enum that only adds labels keeps any value.
    pub fn by_name(&self, src: &Self, value: i128) -> i128 {
        let has = |(name, value)| self.labels.get(name) == Some(value);
        if self.base == src.base && src.labels.iter().all(has) {
            return value;
        }
        src.name_of(value).and_then(|name| self.labels.get(&name).copied()).unwrap_or(UNLABELLED)
    }

    pub fn insert(&self, id: hid_t, name: u8, value: i128) -> herr_t {
        let value = NUMBERS[self.base].bytes(value);
        call!(H5Tenum_insert(id, [name, 0].as_ptr().cast(), value.as_ptr().cast()))
    }

    /// The caller closes it.
    pub fn build(&self) -> hid_t {
        let id = call!(H5Tenum_create(NUMBERS[self.base].id));
        for (&name, &value) in &self.labels {
            succeeds(self.insert(id, name, value), true);
        }
        id
    }

    /// Looks up a name and a value that it may have.
    pub fn inspect(&self, id: hid_t, dice: &mut Dice) {
        assert_eq!(call!(H5Tget_nmembers(id)), self.labels.len() as i32);
        let (base, (name, value)) = (&NUMBERS[self.base], random_label(dice));
        let (value, mut found) = (base.bytes(value), [0u8; 8]);
        let status =
            call!(H5Tenum_valueof(id, [name, 0].as_ptr().cast(), found.as_mut_ptr().cast()));
        if succeeds(status, self.labels.contains_key(&name)) {
            assert_eq!(base.read(&found), self.labels[&name]);
        }
        let right = self.name_of(base.read(&value));
        let status = call!(H5Tenum_nameof(id, value.as_ptr().cast(), found.as_mut_ptr().cast(), 2));
        if succeeds(status, right.is_some()) {
            assert_eq!(found[..2], [right.unwrap(), 0]);
        }
    }
}

pub fn random_label(dice: &mut Dice) -> (u8, i128) {
    (b'a' + dice.below(NAMES) as u8, dice.pick(&VALUES))
}
