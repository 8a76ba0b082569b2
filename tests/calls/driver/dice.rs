//! The sources of choices and of data.

/// Choices read from the input. Once that is spent, each is the first.
pub struct Dice<'a>(std::slice::Iter<'a, u8>);

impl<'a> Dice<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self(input.iter())
    }

    pub fn is_spent(&self) -> bool {
        self.0.len() == 0
    }

    /// 0 if `limit` is.
    pub fn below(&mut self, limit: usize) -> usize {
        let (mut value, mut range) = (0, 1);
        while range < limit {
            value += range * usize::from(*self.0.next().unwrap_or(&0));
            range *= 256;
        }
        value % limit.max(1)
    }

    pub fn within(&mut self, least: u64, most: u64) -> u64 {
        least + self.below((most.saturating_sub(least) + 1) as usize) as u64
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// For choices that are too many to spell out in the input.
    pub fn noise(&mut self) -> Noise {
        Noise(self.below(256) as u64)
    }
}

/// The generator SplitMix64.
pub struct Noise(pub u64);

impl Noise {
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: u64) -> u64 {
        self.word() % limit.max(1)
    }

    pub fn fill(&mut self, bytes: &mut [u8]) {
        let (words, rest) = bytes.as_chunks_mut();
        words.iter_mut().for_each(|word| *word = self.word().to_le_bytes());
        rest.fill_with(|| self.word() as u8);
    }
}
