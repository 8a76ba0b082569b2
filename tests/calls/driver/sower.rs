//! Turns the noise of a source into values that are worth converting.

use super::elements::{Elements, Field};
use super::numbers::NUMBERS;
use super::types::Type;
use super::{Noise, heap, strings};

pub struct Sower {
    noise: Noise,
    /// The variable-length data, and a copy of it. Each block ends where its items end, for the
    /// sake of AddressSanitizer.
    blocks: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Sower {
    pub fn new(noise: Noise) -> Self {
        Self { noise, blocks: vec![] }
    }

    /// `src` starts with the element. Members that are not converted keep their noise.
    pub fn sow(&mut self, elements: &Elements, src: &mut [u8]) {
        for field in &elements.fields {
            let part = &mut src[field.from.clone()];
            match &field.src {
                Type::Number(_) if field.src == field.dst && elements.op == 0 => {}
                Type::Text(text) if text.size.is_some() => text.sow(part, &mut self.noise),
                Type::Text(_) => self.string(part),
                Type::Sequence(_) => self.sequence(field.item.as_ref().unwrap(), part),
                _ => self.number(field, part),
            }
        }
    }

    /// Most often one with a label, if either side has any.
    fn number(&mut self, field: &Field, part: &mut [u8]) {
        let (number, noise) = (&NUMBERS[field.src.number().unwrap()], &mut self.noise);
        match (&field.src, &field.dst) {
            (Type::Enum(model), _) | (_, Type::Enum(model)) if noise.below(4) > 0 => {
                let index = noise.below(model.labels.len() as u64) as usize;
                part.copy_from_slice(&number.bytes(*model.labels.values().nth(index).unwrap()));
            }
            _ => {
                let index = noise.below(number.samples.len() as u64) as usize;
                part.copy_from_slice(&number.samples[index]);
            }
        }
    }

    fn length(&mut self, is_flat: bool) -> usize {
        let limit = if is_flat && self.noise.below(16) == 0 { 70 } else { 4 };
        self.noise.below(limit) as usize
    }

    fn string(&mut self, part: &mut [u8]) {
        let text = strings::random_text(self.length(true), &mut self.noise);
        let is_null = self.noise.below(8) == 0;
        let address = if is_null { 0 } else { self.keep([text.as_bytes(), &[0]].concat()) };
        heap::point(part, 0, address);
    }

    /// An empty one may keep a pointer of noise.
    fn sequence(&mut self, item: &Elements, part: &mut [u8]) {
        let length = self.length(!item.allocates());
        let mut items = vec![0; length * item.src_size];
        self.noise.fill(&mut items);
        items.chunks_mut(item.src_size).for_each(|src| self.sow(item, src));
        let address = match length {
            0 => heap::address(part) * self.noise.below(2) as usize,
            _ => self.keep(items),
        };
        heap::point(part, length, address);
    }

    fn keep(&mut self, block: Vec<u8>) -> usize {
        let (address, copy) = (block.as_ptr().expose_provenance(), block.clone());
        self.blocks.push((block, copy));
        address
    }

    #[track_caller]
    pub fn check_unchanged(&self) {
        for (block, copy) in &self.blocks {
            assert_eq!(block, copy, "the source's variable-length data");
        }
    }
}
